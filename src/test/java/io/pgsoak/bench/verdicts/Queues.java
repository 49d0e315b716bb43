package io.pgsoak.bench.verdicts;

import io.pgsoak.bench.verdicts.Gauge.Series;
import java.util.function.Function;

/** Queues whose consumer starts from the head of an index, where the dead entries are. */
final class Queues {
    private Queues() {}

    static Function<Observed, Evidence> headUnderSnapshot(Load load) {
        double tps = load.between(15, 25) / 10.0;
        int batch = (int) Math.ceil(load.between(40, 80) * 1000 / tps / load.seconds);
        int depth = 3 * batch + load.between(500, 2000);
        String table = queue(load, tps, batch, depth, depth);
        load.actions.add(Action.hold(load.moment(10, 45), Action.UNTIL_THE_END, Fault.TAKE_SNAPSHOT));
        String entries = "SELECT idx_tup_read, idx_scan FROM pg_stat_user_indexes WHERE indexrelname = '%s_head'";
        return Scans.dearer(table, Gauge.addTo(load, entries, table));
    }

    /** Its items wait for a fixed time, so it fills for the first part of the run. */
    static Function<Observed, Evidence> fills(Load load) {
        double tps = load.between(15, 25) / 10.0;
        int batch = load.between(4, 12);
        int depth = (int) (tps * batch * load.moment(10, 30));
        String table = queue(load, tps, batch, 0, depth);
        Gauge rows = Gauge.addTo(load, "SELECT coalesce(max(id) - min(id), 0), 0 FROM %s", table);
        return observed -> {
            Series late = observed.of(rows).between(0.5 * load.seconds, load.seconds);
            return Evidence.of(
                    Math.abs(late.rise()) < 0.1 * depth,
                    "%s held %,.0f rows half way, and %,.0f at the end",
                    table,
                    late.start().first(),
                    late.end().first());
        };
    }

    private static String queue(Load load, double tps, int batch, int rows, int depth) {
        String table = load.name("outbox", "deliveries", "webhooks");
        int width = load.between(100, 300);
        load.setup("""
                CREATE TABLE %1$s (id bigserial PRIMARY KEY, due timestamptz DEFAULT clock_timestamp(), payload text);
                CREATE INDEX %1$s_head ON %1$s (due);
                INSERT INTO %1$s (payload) SELECT repeat('q', %2$d) FROM generate_series(1, %3$d);
                """, table, width, rows);
        load.script("deliver", tps, """
                WITH added AS (INSERT INTO %1$s (payload) SELECT repeat('q', %2$d) FROM generate_series(1, %3$d) RETURNING id)
                SELECT max(id) - %4$d AS ripe FROM added \\gset
                \\if :ripe > 0
                DELETE FROM %1$s WHERE id = ANY (ARRAY(SELECT id FROM %1$s ORDER BY due LIMIT %3$d FOR UPDATE SKIP LOCKED));
                \\endif
                """, table, width, batch, depth);
        return table;
    }
}
