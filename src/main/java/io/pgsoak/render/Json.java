package io.pgsoak.render;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.pgsoak.model.Labelled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;

/** The one JSON style of commands and routes: times in ISO-8601 UTC, enums in lower case, nulls written out. */
public final class Json {
    private static final ObjectMapper MAPPER = styled(new ObjectMapper());

    private Json() {}

    public static ObjectMapper styled(ObjectMapper mapper) {
        SimpleModule module = new SimpleModule()
                .addSerializer(Instant.class, ToStringSerializer.instance)
                .addSerializer(Labelled.class, new JsonSerializer<>() {
                    @Override
                    public void serialize(Labelled value, JsonGenerator out, SerializerProvider provider)
                            throws IOException {
                        out.writeString(value.label());
                    }
                });
        return mapper.registerModule(module).enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN);
    }

    public static String write(Object value) {
        try {
            return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value) + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static JsonNode read(String json) {
        try {
            return MAPPER.readTree(json);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
