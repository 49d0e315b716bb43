package io.pgsoak.app.web;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.primitives.Primitives;
import io.pgsoak.report.Json;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Schema;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * JSON schemas of what {@link Json} writes. Swagger's own resolver sees neither JSpecify's annotations, which sit on
 * types, nor the labels of enums, nor what a sealed interface permits.
 */
final class Schemas {
    private static final Map<Class<?>, String> SCALARS = Map.of(
            String.class, "string",
            Boolean.class, "boolean",
            Short.class, "integer",
            Integer.class, "integer",
            Long.class, "integer",
            Float.class, "number",
            Double.class, "number",
            BigDecimal.class, "number",
            Instant.class, "string");

    private static final Map<Class<?>, String> FORMATS = Map.of(Long.class, "int64", Instant.class, "date-time");

    private final ObjectMapper mapper = Json.styled(new ObjectMapper());
    private final BiMap<Class<?>, String> names = HashBiMap.create();
    private final SortedMap<String, ObjectNode> components = new TreeMap<>();

    /** The named schemas to which those given out so far refer. */
    SortedMap<String, ObjectNode> components() {
        return components;
    }

    ObjectNode of(Type type) {
        return of(mapper.constructType(type), null);
    }

    /** Takes the annotations of a parameter. For one that is an array, Swagger gives the type of its items. */
    ObjectNode ofAnnotated(Type type, Annotation @Nullable [] annotations) {
        ObjectNode schema = of(type);
        for (Annotation annotation : annotations == null ? new Annotation[0] : annotations) {
            if (annotation instanceof ArraySchema && !mapper.constructType(type).isContainerType()) {
                return mapper.createObjectNode().put("type", "array").set("items", schema);
            } else if (annotation instanceof Schema stated) {
                annotate(schema, stated);
            }
        }
        return schema;
    }

    /** Takes the type as it is declared, where that is known. */
    private ObjectNode of(JavaType type, @Nullable AnnotatedType declared) {
        ObjectNode schema = mapper.createObjectNode();
        Class<?> raw = Primitives.wrap(type.getRawClass());
        if (SCALARS.containsKey(raw)) {
            schema.put("type", SCALARS.get(raw));
            if (FORMATS.containsKey(raw)) {
                schema.put("format", FORMATS.get(raw));
            }
        } else if (type.hasRawClass(byte[].class)) {
            schema.put("type", "string");
        } else if (type.isMapLikeType()) {
            schema.put("type", "object").set("additionalProperties", of(type.getContentType(), element(declared)));
        } else if (type.isContainerType()) {
            schema.put("type", "array").set("items", of(type.getContentType(), element(declared)));
        } else if (raw.getName().startsWith("io.pgsoak.")) {
            schema.put("$ref", "#/components/schemas/" + define(type));
        } else if (raw == ObjectNode.class) {
            schema.put("type", "object");
        }
        return declared != null && declared.isAnnotationPresent(Nullable.class) ? orNull(schema) : schema;
    }

    private static @Nullable AnnotatedType element(@Nullable AnnotatedType container) {
        if (container instanceof AnnotatedParameterizedType generic) {
            AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
            return arguments[arguments.length - 1];
        }
        return container instanceof AnnotatedArrayType array ? array.getAnnotatedGenericComponentType() : null;
    }

    private ObjectNode orNull(ObjectNode schema) {
        if (schema.has("$ref")) {
            ObjectNode either = mapper.createObjectNode();
            either.putArray("anyOf").add(schema).addObject().put("type", "null");
            return either;
        }
        if (schema.has("type")) {
            String type = schema.get("type").asText();
            schema.putArray("type").add(type).add("null");
        }
        return schema;
    }

    private String define(JavaType type) {
        Class<?> raw = type.getRawClass();
        String known = names.get(raw);
        if (known != null) {
            return known;
        }
        // Named first, since a type may contain itself.
        String name = freeName(raw);
        names.put(raw, name);
        components.put(name, annotate(definition(type), raw.getAnnotation(Schema.class)));
        return name;
    }

    /** {@code Summary.Wal} is SummaryWal. If that is taken, the package comes first. */
    private String freeName(Class<?> type) {
        Schema stated = type.getAnnotation(Schema.class);
        String place = type.getPackageName();
        String name = stated != null && !stated.name().isEmpty()
                ? stated.name()
                : type.getName().substring(place.length() + 1).replaceAll("(Resource)?\\$", "");
        String qualifier = CaseFormat.LOWER_HYPHEN.to(
                CaseFormat.UPPER_CAMEL,
                place.replaceFirst("^io\\.pgsoak\\.", "").replace('.', '-'));
        return names.containsValue(name) ? qualifier + name : name;
    }

    private ObjectNode definition(JavaType type) {
        Class<?> raw = type.getRawClass();
        BeanDescription bean = mapper.getSerializationConfig().introspect(type);
        AnnotatedMember value = bean.findJsonValueAccessor();
        ObjectNode schema = mapper.createObjectNode();
        if (raw.isEnum()) {
            schema.put("type", "string").set("enum", mapper.valueToTree(raw.getEnumConstants()));
        } else if (raw.isSealed()) {
            ArrayNode choices = schema.putArray("anyOf");
            for (Class<?> permitted : raw.getPermittedSubclasses()) {
                choices.add(of(permitted));
            }
        } else if (value != null) {
            return of(value);
        } else if (!raw.isAnnotationPresent(JsonSerialize.class) && !JsonSerializable.class.isAssignableFrom(raw)) {
            addProperties(schema.put("type", "object"), bean);
        }
        return schema;
    }

    private void addProperties(ObjectNode schema, BeanDescription bean) {
        ObjectNode properties = schema.putObject("properties");
        JsonInclude.Value usual =
                bean.findPropertyInclusion(JsonInclude.Value.construct(JsonInclude.Include.ALWAYS, null));
        for (BeanPropertyDefinition property : bean.findProperties()) {
            AnnotatedMember member = property.getAccessor();
            if (member == null) {
                continue;
            }
            Schema stated = member.getAnnotation(Schema.class);
            properties.set(property.getName(), annotate(of(member), stated));
            if (usual.withOverrides(property.findInclusion()).getValueInclusion() == JsonInclude.Include.ALWAYS
                    && (stated == null || stated.requiredMode() != Schema.RequiredMode.NOT_REQUIRED)) {
                schema.withArrayProperty("required").add(property.getName());
            }
        }
    }

    private ObjectNode of(AnnotatedMember member) {
        Schema stated = member.getAnnotation(Schema.class);
        if (stated != null && stated.implementation() != Void.class) {
            return of(stated.implementation());
        }
        if (member.hasAnnotation(JsonSerialize.class) || member.hasAnnotation(JsonRawValue.class)) {
            return mapper.createObjectNode();
        }
        return of(
                member.getType(),
                member.getMember() instanceof Method method
                        ? method.getAnnotatedReturnType()
                        : ((Field) member.getMember()).getAnnotatedType());
    }

    private static ObjectNode annotate(ObjectNode schema, @Nullable Schema stated) {
        if (stated == null) {
            return schema;
        }
        if (!stated.description().isEmpty()) {
            schema.put("description", stated.description());
        }
        if (!stated.minimum().isEmpty()) {
            schema.put("minimum", new BigDecimal(stated.minimum()));
        }
        if (!stated.maximum().isEmpty()) {
            schema.put("maximum", new BigDecimal(stated.maximum()));
        }
        if (stated.additionalProperties() == Schema.AdditionalPropertiesValue.FALSE) {
            schema.put("additionalProperties", false);
        }
        return schema;
    }
}
