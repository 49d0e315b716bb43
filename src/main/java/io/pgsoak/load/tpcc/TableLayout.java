package io.pgsoak.load.tpcc;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Maps;
import io.pgsoak.config.Allowed;
import io.pgsoak.config.InvalidSetting;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How the tables are stored. Data of another layout is not used.
 *
 * @param partitions of each table that grows with the warehouses; null for none
 * @param options storage parameters, each under {@code TABLE.NAME} or, for all tables, under its name
 */
record TableLayout(
        boolean foreignKeys,
        @Allowed(min = "2", max = "1024") @Nullable Integer partitions,
        @JsonProperty("tableOptions") Map<String, String> options) {

    private static final Pattern OPTION = Pattern.compile("(?:([a-z_]+)\\.)?([a-z_]{1,63})");
    private static final List<String> WHOLE = List.of("warehouse", "district", "item");
    static final Map<String, String> PARTITION_KEYS = Map.of(
            "order_line",
            "ol_w_id",
            "stock",
            "s_w_id",
            "customer",
            "c_w_id",
            "orders",
            "o_w_id",
            "history",
            "h_w_id",
            "new_order",
            "no_w_id");

    TableLayout {
        options.forEach((key, value) -> {
            Matcher option = OPTION.matcher(key);
            String table = option.matches() ? option.group(1) : "";
            if (table != null && !WHOLE.contains(table) && !PARTITION_KEYS.containsKey(table)) {
                throw SoakException.badInput(
                        "workload.tableOptions cannot have " + Format.quote(key) + ".",
                        "Write an option for all tables, such as fillfactor, or for one, such as stock.fillfactor.");
            }
            if (!value.matches("[\\w.+-]{1,40}")) {
                throw new InvalidSetting(List.of("tableOptions", key), "a number or a word");
            }
        });
        options = new TreeMap<>(options);
    }

    /** What follows the number of warehouses in the data's label; nothing for the plain layout. */
    String describe() {
        return (foreignKeys ? ", foreign keys" : "")
                + (partitions == null ? "" : ", " + partitions + " partitions")
                + options.entrySet().stream()
                        .map(option -> ", " + option.getKey() + "=" + option.getValue())
                        .collect(Collectors.joining());
    }

    /** Completes the statement that creates a table, in a schema whose name is already quoted. */
    String apply(String schema, String table, String create) {
        String key = PARTITION_KEYS.get(table);
        if (partitions == null || key == null) {
            return create + with(table);
        }
        return create + " PARTITION BY HASH (" + key + ")"
                + IntStream.range(0, partitions)
                        .mapToObj(part -> "; CREATE TABLE " + schema + "." + table + "_" + part + " PARTITION OF "
                                + schema + "." + table + " FOR VALUES WITH (MODULUS " + partitions + ", REMAINDER "
                                + part + ")" + with(table))
                        .collect(Collectors.joining());
    }

    private String with(String table) {
        Map<String, String> chosen = new TreeMap<>(Maps.filterKeys(options, key -> !key.contains(".")));
        options.forEach((key, value) -> {
            if (key.startsWith(table + ".")) {
                chosen.put(key.substring(table.length() + 1), value);
            }
        });
        return chosen.isEmpty()
                ? ""
                : chosen.entrySet().stream()
                        .map(option -> option.getKey() + " = '" + option.getValue() + "'")
                        .collect(Collectors.joining(", ", " WITH (", ")"));
    }
}
