package io.pgsoak.run.drivers;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.pgsoak.model.Latency;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The JSON of job specs and reports. A histogram is HdrHistogram's compressed form in Base64. */
final class MessageCodec {
    private static final ObjectMapper JSON = new ObjectMapper()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .registerModule(new JavaTimeModule())
            .registerModule(new SimpleModule()
                    .addSerializer(Latency.class, new JsonSerializer<>() {
                        @Override
                        public void serialize(Latency latency, JsonGenerator out, SerializerProvider provider)
                                throws IOException {
                            out.writeBinary(latency.encode());
                        }
                    })
                    .addDeserializer(Latency.class, new JsonDeserializer<Latency>() {
                        @Override
                        public Latency deserialize(JsonParser in, DeserializationContext context) throws IOException {
                            return Latency.decode(in.getBinaryValue());
                        }
                    }));

    private MessageCodec() {}

    static byte[] write(Object value) {
        try {
            return JSON.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> T read(byte[] json, Class<T> type) {
        try {
            return JSON.readValue(json, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
