package io.pgsoak.report;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.pgsoak.model.Labelled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** The one JSON style of commands and routes: times in ISO-8601 UTC, enums in lower case, nulls written out. */
public final class Json {
    private static final ObjectMapper MAPPER = styled(new ObjectMapper());

    private Json() {}

    public static ObjectMapper styled(ObjectMapper mapper) {
        SimpleModule module = new SimpleModule()
                .addSerializer(Instant.class, new TimeSerializer())
                .addSerializer(Labelled.class, new JsonSerializer<>() {
                    @Override
                    public void serialize(Labelled value, JsonGenerator out, SerializerProvider provider)
                            throws IOException {
                        out.writeString(value.label());
                    }
                });
        return mapper.registerModule(module)
                .enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
                .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER.mappedFeature());
    }

    /** All series of an answer have the same times, and putting a time into words costs more than the rest of a point. */
    private static final class TimeSerializer extends JsonSerializer<Instant> {
        private static final int MAX_REMEMBERED = 30_000;

        @Override
        public void serialize(Instant time, JsonGenerator out, SerializerProvider provider) throws IOException {
            Written written = provider.getAttribute(Written.class) instanceof Written known ? known : null;
            if (written == null || written.texts.size() > MAX_REMEMBERED) {
                written = new Written(new HashMap<>());
                provider.setAttribute(Written.class, written);
            }
            out.writeString(written.texts.computeIfAbsent(time, Instant::toString));
        }

        /** Lasts for one document. */
        private record Written(Map<Instant, String> texts) {}
    }

    public static String write(Object value) {
        try {
            return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value) + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    public static JsonNode read(String json) {
        try {
            return MAPPER.readTree(json);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
