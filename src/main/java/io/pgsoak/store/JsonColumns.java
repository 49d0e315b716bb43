package io.pgsoak.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.sql.SQLException;
import java.util.Map;

/** Small lists and maps, each stored as JSON in one column. */
final class JsonColumns {
    private static final ObjectMapper JSON = new ObjectMapper();

    private JsonColumns() {}

    static String write(Object value) {
        return JSON.valueToTree(value).toString();
    }

    static String[] texts(String json) throws SQLException {
        return read(json, new TypeReference<>() {});
    }

    static Map<String, Double> numbers(String json) throws SQLException {
        return read(json, new TypeReference<>() {});
    }

    private static <T> T read(String json, TypeReference<T> type) throws SQLException {
        try {
            return JSON.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw new SQLException("a column holds damaged JSON", e);
        }
    }
}
