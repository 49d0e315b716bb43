package io.pgsoak.sample;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row of a sampler's query. */
record Row(Map<String, Object> columns) {
    /** A number, or 1 or 0 for a boolean. */
    @Nullable
    Double number(String column) {
        Object value = value(column);
        if (value instanceof Boolean flag) {
            return flag ? 1.0 : 0.0;
        }
        return value == null ? null : ((Number) value).doubleValue();
    }

    long whole(String column) {
        return ((Number) requireNonNull(value(column), column)).longValue();
    }

    String text(String column) {
        return String.valueOf(requireNonNullElse(value(column), ""));
    }

    private @Nullable Object value(String column) {
        checkArgument(columns.containsKey(column), "the query has no column %s", column);
        return columns.get(column);
    }
}
