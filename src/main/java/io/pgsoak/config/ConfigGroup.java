package io.pgsoak.config;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.connection.ClientEnvironment;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** One group of keys in the merged configuration, which Jackson binds to a record. */
public final class ConfigGroup {
    static final String GROUP = "a group of keys";

    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .annotationIntrospector(new SettingIntrospector())
            .disable(MapperFeature.AUTO_DETECT_GETTERS, MapperFeature.AUTO_DETECT_IS_GETTERS)
            // ConfigTree has refused those, and a record need not take every key of its group.
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private final String prefix;
    private final ClientEnvironment environment;
    final ObjectNode node;

    ConfigGroup(String prefix, ObjectNode node, ClientEnvironment environment) {
        this.prefix = prefix;
        this.node = node;
        this.environment = environment;
    }

    public ConfigGroup group(String key) {
        if (!(node.get(key) instanceof ObjectNode child)) {
            throw wrong(key, GROUP);
        }
        return new ConfigGroup(prefix + key + ".", child, environment);
    }

    /** An item of a list of groups. They are numbered from 1 in messages. */
    ConfigGroup item(String key, int index) {
        return new ConfigGroup(
                prefix + key + "[" + (index + 1) + "].",
                (ObjectNode) node.get(key).get(index),
                environment);
    }

    /** Checks the keys that a record takes, as its {@link Allowed} annotations and its constructor say. */
    public <T> T bind(Class<T> type) {
        try {
            return MAPPER.readerFor(type).withAttribute(ConfigGroup.class, this).readValue(node);
        } catch (JsonMappingException e) {
            List<String> path = new ArrayList<>();
            e.getPath().forEach(step -> path.add(step.getFieldName()));
            if (e.getCause() instanceof SoakException known) {
                throw known;
            } else if (e.getCause() instanceof InvalidSetting invalid) {
                path.addAll(invalid.path);
                throw wrong(path, invalid.expected);
            }
            throw at(path).isObject() ? new IllegalStateException(e) : wrong(path, GROUP);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The error for a key whose value is not what it must be. */
    public SoakException wrong(String key, String expected) {
        return wrong(List.of(key), expected);
    }

    /** A connection string that a key holds. */
    ConnectionString address(String key, String url) {
        try {
            return ConnectionString.parse(url, environment);
        } catch (SoakException e) {
            throw SoakException.badInput(e.problem().replace("target.url", prefix + key), e.hint());
        }
    }

    private SoakException wrong(List<String> path, String expected) {
        JsonNode value = at(path);
        String found;
        if (value.isArray()) {
            // A list of numbers may be wrong in one item alone. Other lists may hold secrets.
            found = expected.matches("a list of .* numbers.*")
                    ? Format.quote(Secrets.mask(value.toString()))
                    : "a list";
        } else if (value.isObject()) {
            found = GROUP;
        } else {
            found = value.isNull() || value.isMissingNode() ? "empty" : Format.quote(Secrets.mask(value.asText()));
        }
        return SoakException.badInput(
                Format.oneLine(prefix + String.join(".", path)) + " cannot be " + found + ".",
                "It must be " + expected + ".");
    }

    private JsonNode at(List<String> path) {
        JsonNode value = node;
        for (String key : path) {
            value = value.path(key);
        }
        return value;
    }
}
