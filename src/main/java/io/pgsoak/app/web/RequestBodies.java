package io.pgsoak.app.web;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import jakarta.ws.rs.ClientErrorException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipException;

/** Reads a request's body: a small JSON object, whatever its stated type, with no key but those expected. */
final class RequestBodies {
    /** Counted after any decompression. */
    static final int MAX_BYTES = 16 * 1024;

    private static final ObjectMapper STRICT = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private RequestBodies() {}

    /** For a route that takes no body, which is the same as an empty object. */
    static void readNone(InputStream in) {
        read(in, List.of());
    }

    /** Takes the record that has the keys, and describes the body in the API's description. */
    static ObjectNode read(InputStream in, Class<? extends Record> shape) {
        return read(
                in,
                Arrays.stream(shape.getRecordComponents())
                        .map(RecordComponent::getName)
                        .toList());
    }

    private static ObjectNode read(InputStream in, List<String> keys) {
        String hint = keys.isEmpty() ? "This route takes no body." : "It takes " + String.join(", ", keys) + ".";
        JsonNode body;
        try {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new ClientErrorException("The body is larger than " + Format.bytes(MAX_BYTES) + ".", 413);
            }
            body = STRICT.readTree(bytes);
        } catch (IOException | NumberFormatException e) {
            throw SoakException.badInput("The body is not valid JSON.", hint);
        } catch (RuntimeException e) {
            if (e.getCause() instanceof ZipException) {
                throw SoakException.badInput("The body is not valid gzip.", "Send it without Content-Encoding.");
            }
            throw e;
        }
        if (body.isMissingNode()) {
            return STRICT.createObjectNode();
        }
        if (!(body instanceof ObjectNode object)) {
            throw SoakException.badInput("The body is not a JSON object.", hint);
        }
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (!keys.contains(field.getKey())) {
                throw SoakException.badInput(
                        "The body cannot have the key " + Format.quote(field.getKey()) + ".", hint);
            }
        }
        return object;
    }
}
