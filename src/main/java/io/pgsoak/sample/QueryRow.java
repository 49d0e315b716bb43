package io.pgsoak.sample;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One row of a sampler's query. */
public final class QueryRow {
    private final Map<String, Integer> columns;
    private final List<@Nullable Object> values;

    QueryRow(Map<String, Integer> columns, List<@Nullable Object> values) {
        this.columns = columns;
        this.values = values;
    }

    static List<QueryRow> readAll(ResultSet results) throws SQLException {
        ResultSetMetaData shape = results.getMetaData();
        int width = shape.getColumnCount();
        Map<String, Integer> columns = new HashMap<>();
        for (int i = 0; i < width; i++) {
            columns.putIfAbsent(shape.getColumnLabel(i + 1), i);
        }
        List<QueryRow> rows = new ArrayList<>();
        while (results.next()) {
            List<@Nullable Object> values = new ArrayList<>(width);
            for (int i = 1; i <= width; i++) {
                Object value = results.getObject(i);
                values.add(value instanceof java.sql.Array array ? Arrays.asList((Object[]) array.getArray()) : value);
            }
            rows.add(new QueryRow(columns, values));
        }
        return rows;
    }

    /** The name of the column, if there is just one. */
    public Optional<String> soleColumn() {
        return values.size() == 1 ? columns.keySet().stream().findFirst() : Optional.empty();
    }

    public Set<String> columns() {
        return columns.keySet();
    }

    public boolean has(String column) {
        return columns.containsKey(column);
    }

    /** A number, or 1 or 0 for a boolean. */
    public @Nullable Double number(String column) {
        Object value = value(column);
        if (value instanceof Boolean flag) {
            return flag ? 1.0 : 0.0;
        }
        return value == null ? null : ((Number) value).doubleValue();
    }

    /** A whole number; 0 for null. */
    public long whole(String column) {
        return ((Number) requireNonNullElse(value(column), 0L)).longValue();
    }

    /** A boolean; false for null. */
    public boolean is(String column) {
        return Objects.equals(value(column), true);
    }

    /** Text; empty for null. */
    public String text(String column) {
        return String.valueOf(requireNonNullElse(value(column), ""));
    }

    /** The elements of an array; none for null. */
    public List<String> texts(String column) {
        return value(column) instanceof List<?> list
                ? list.stream().map(String::valueOf).toList()
                : List.of();
    }

    public @Nullable Object value(String column) {
        return values.get(requireNonNull(columns.get(column), column));
    }
}
