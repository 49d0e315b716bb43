package io.pgsoak.web;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import jakarta.ws.rs.ClientErrorException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;

/** Reads a request's body: a small JSON object, whatever its stated type, with no key but those expected. */
final class Body {
    /** Counted after any decompression. */
    static final int LARGEST_BYTES = 16 * 1024;

    private static final ObjectMapper STRICT = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private Body() {}

    /** An empty body is an empty object. */
    static ObjectNode read(InputStream in, String... keys) {
        String hint = keys.length == 0 ? "This route takes no body." : "It takes " + String.join(", ", keys) + ".";
        JsonNode body;
        try {
            byte[] bytes = in.readNBytes(LARGEST_BYTES + 1);
            if (bytes.length > LARGEST_BYTES) {
                throw new ClientErrorException("The body is larger than " + Words.bytes(LARGEST_BYTES) + ".", 413);
            }
            body = STRICT.readTree(bytes);
        } catch (IOException | NumberFormatException e) {
            throw SoakException.badInput("The body is not valid JSON.", hint);
        }
        if (body.isMissingNode()) {
            return STRICT.createObjectNode();
        }
        if (!(body instanceof ObjectNode object)) {
            throw SoakException.badInput("The body is not a JSON object.", hint);
        }
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (!List.of(keys).contains(field.getKey())) {
                throw SoakException.badInput("The body cannot have the key " + Words.quote(field.getKey()) + ".", hint);
            }
        }
        return object;
    }
}
