package io.pgsoak.load.tpcc;

import io.pgsoak.load.workload.Workload;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Cuts the data into parts on which the conditions hold by themselves, and that an index finds. */
record DataSlices(String schema, int warehouses) {
    private static final int ORDERS = 1000;

    /** The conditions that are about a warehouse and its districts. The others are about orders. */
    private static final Set<String> OF_WAREHOUSE = Set.of("1", "2");

    /** Multiples of this spread out more evenly than random numbers. */
    private static final double GOLDEN = 0.618_033_988_749_895;

    /** A condition, on one warehouse or on a range of one district's orders. The districts take turns. */
    Workload.Condition narrow(Workload.Condition condition, long turn) {
        int warehouse = Math.floorMod(turn, warehouses) + 1;
        int district = Math.floorMod(turn / warehouses, Scale.DISTRICTS) + 1;
        double along = (double) Math.floorMod(turn / warehouses / Scale.DISTRICTS, 1_000_000) * GOLDEN % 1;
        String sql = condition.violations();
        if (OF_WAREHOUSE.contains(condition.name())) {
            sql = only(sql, "warehouse", "w_id = " + warehouse);
            sql = only(sql, "district", "d_w_id = " + warehouse);
        } else {
            for (Map.Entry<String, String> table : Map.of("orders", "o_", "new_order", "no_", "order_line", "ol_")
                    .entrySet()) {
                String prefix = table.getValue();
                String id = prefix.equals("o_") ? "o_id" : prefix + "o_id";
                sql = only(
                        sql,
                        table.getKey(),
                        String.format(
                                Locale.ROOT,
                                "%1$sw_id = %2$d AND %1$sd_id = %3$d AND %4$s BETWEEN (SELECT id - %5$d FROM middle) AND (SELECT id + %5$d FROM middle)",
                                prefix,
                                warehouse,
                                district,
                                id,
                                ORDERS / 2));
            }
            sql = String.format(
                            Locale.ROOT,
                            "WITH middle AS (SELECT (min(o_id) + %.6f * (max(o_id) - min(o_id)))::bigint AS id FROM %s.orders WHERE o_w_id = %d AND o_d_id = %d)%n",
                            along,
                            schema,
                            warehouse,
                            district)
                    + sql;
        }
        return new Workload.Condition(condition.name(), condition.rule(), sql, false);
    }

    private String only(String sql, String table, String rows) {
        String name = schema + "." + table;
        return sql.replace(name, "(SELECT * FROM " + name + " WHERE " + rows + ") " + table);
    }
}
