package io.pgsoak.config;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import io.pgsoak.config.connection.ConnectionString;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells Jackson to read the parameters of a record, or of its {@code @JsonCreator}, as settings. */
final class SettingIntrospector extends JacksonAnnotationIntrospector {
    @Override
    public @Nullable String findImplicitPropertyName(AnnotatedMember member) {
        return member instanceof AnnotatedParameter parameter && parameter.getMember() instanceof Method factory
                ? factory.getParameters()[parameter.getIndex()].getName()
                : null;
    }

    @Override
    public @Nullable Object findDeserializer(Annotated member) {
        return member instanceof AnnotatedParameter parameter && !isGroup(member.getRawType())
                ? new SettingDeserializer(member.getAnnotation(Allowed.class), member.getType(), isNullable(parameter))
                : null;
    }

    @Override
    public @Nullable Object findContentDeserializer(Annotated member) {
        return member instanceof AnnotatedParameter && member.getRawType() == Map.class
                ? new SettingDeserializer(
                        member.getAnnotation(Allowed.class), member.getType().getContentType(), false)
                : null;
    }

    @Override
    public JsonSetter.Value findSetterInfo(Annotated member) {
        JsonSetter.Value declared = super.findSetterInfo(member);
        return isGroup(member.getRawType()) ? declared.withValueNulls(Nulls.FAIL) : declared;
    }

    private static boolean isGroup(Class<?> type) {
        return type == Map.class || (type.isRecord() && type != ConnectionString.class);
    }

    private static boolean isNullable(AnnotatedParameter parameter) {
        AnnotatedType type = parameter.getMember() instanceof Method factory
                ? factory.getAnnotatedParameterTypes()[parameter.getIndex()]
                : parameter
                        .getDeclaringClass()
                        .getRecordComponents()[parameter.getIndex()]
                        .getAnnotatedType();
        return type.isAnnotationPresent(Nullable.class);
    }
}
