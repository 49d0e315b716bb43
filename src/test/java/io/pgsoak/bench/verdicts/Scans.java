package io.pgsoak.bench.verdicts;

import io.pgsoak.bench.verdicts.Gauge.Series;
import java.util.List;
import java.util.function.Function;

/** Statements that come to read far more rows than they did, and those that only seem likely to. */
final class Scans {
    private static final int MUCH_DEARER = 10;

    private Scans() {}

    /** A wrong estimate has the lookup walk the primary key, or a migration takes its index away. */
    static Function<Observed, Evidence> planFlips(Load load) {
        String table = lookups(load);
        int at = load.moment(25, 65);
        String misjudge = "ALTER TABLE %1$s ALTER reference SET (n_distinct = 2); ANALYZE %1$s";
        String flip = load.oneOf(List.of(misjudge, misjudge, "DROP INDEX %1$s_reference"));
        load.actions.add(Action.once(at, flip.formatted(table)));
        return dearer(table, rowsOfAnyScan(load, table));
    }

    static Function<Observed, Evidence> harmlessAnalyze(Load load) {
        String table = lookups(load);
        for (int i = load.between(1, 3); i > 0; i--) {
            load.actions.add(Action.once(load.moment(20, 80), "ANALYZE " + table));
        }
        return level(table, rowsOfAnyScan(load, table));
    }

    static Function<Observed, Evidence> retentionStops(Load load) {
        int at = load.moment(10, 40);
        String table = history(load, at);
        load.actions.add(Action.once(at, "UPDATE retention SET enabled = false"));
        return scanWhole(load, table);
    }

    static Function<Observed, Evidence> noRetention(Load load) {
        return scanWhole(load, history(load, 0));
    }

    static Function<Observed, Evidence> indexedGrowth(Load load) {
        String table = history(load, 0);
        load.setup("CREATE INDEX ON %1$s (account, id); ANALYZE %1$s;", table);
        load.script("latest", load.between(10, 15) / 10.0, """
                \\set account random(0, 99)
                SELECT id, cents FROM %s WHERE account = :account ORDER BY id DESC LIMIT 10;
                """, table);
        return level(table, rowsOfAnyScan(load, table));
    }

    /** Each lookup reads one of many partitions. */
    static Function<Observed, Evidence> prunedPartitions(Load load) {
        String table = load.name("statements", "usage", "rollups");
        int partitions = load.between(20, 60);
        int rows = load.between(100, 400);
        load.setup("CREATE TABLE %s (day int, account int, cents int) PARTITION BY LIST (day);", table);
        for (int day = 1; day <= partitions; day++) {
            load.setup("CREATE TABLE %1$s_%2$d PARTITION OF %1$s FOR VALUES IN (%2$d);", table, day);
        }
        load.setup("""
                INSERT INTO %1$s SELECT d, a, a FROM generate_series(1, %2$d) d, generate_series(1, %3$d) a;
                ANALYZE %1$s;
                """, table, partitions, rows);
        double tps = load.between(10, 25) / 10.0;
        load.script("daily", tps, """
                \\set day random(1, %d)
                SELECT sum(cents) FROM %s WHERE day = :day;
                """, partitions, table);
        Gauge scans =
                Gauge.addTo(load, "SELECT sum(seq_scan), 0 FROM pg_stat_user_tables WHERE relname ~ '^%s_'", table);
        return observed -> {
            double each = observed.of(scans).risePerSecond() / tps;
            return Evidence.of(each > 0 && each < 2, "a lookup read %.1f of %d partitions", each, partitions);
        };
    }

    /** The gauge counts rows read, and scans. */
    static Function<Observed, Evidence> dearer(String table, Gauge gauge) {
        return observed -> compare(observed, table, gauge, MUCH_DEARER, Double.MAX_VALUE);
    }

    private static Function<Observed, Evidence> level(String table, Gauge gauge) {
        return observed -> compare(observed, table, gauge, 0, 2);
    }

    private static Evidence compare(Observed observed, String table, Gauge gauge, double least, double most) {
        Series series = observed.of(gauge);
        double before = series.firstInterval().ratio();
        double after =
                series.between(0.85 * observed.seconds(), observed.seconds()).ratio();
        return Evidence.of(
                after >= least * before && after <= most * before,
                "a scan of %s read %,.0f rows at first, and %,.0f at the end",
                table,
                before,
                after);
    }

    private static String lookups(Load load) {
        String table = load.name("members", "shipments", "licences");
        int rows = load.between(60, 120) * 1000;
        load.setup("""
                CREATE TABLE %1$s (id int PRIMARY KEY, reference int NOT NULL, region int);
                INSERT INTO %1$s SELECT g, g * 7919::bigint %% %2$d, g %% 50 FROM generate_series(1, %2$d) g;
                CREATE INDEX %1$s_reference ON %1$s (reference);
                ANALYZE %1$s;
                """, table, rows);
        load.script("find", load.between(10, 20) / 10.0, """
                \\set reference random(0, %d)
                SELECT id, region FROM %s WHERE reference = :reference ORDER BY id LIMIT 1;
                """, rows - 1, table);
        return table;
    }

    /** A table that grows 30 to 50 times from a second on. Until then, its oldest rows are deleted. */
    private static String history(Load load, int growsFrom) {
        String table = load.name("audit", "charges", "visits");
        int last = load.between(80, 140) * 1000;
        int rows = last / load.between(30, 50);
        double tps = load.between(10, 20) / 10.0;
        int batch = (int) Math.ceil(last / tps / (load.seconds - growsFrom));
        String insert =
                "INSERT INTO " + table + " (account, cents) SELECT random() * 99, g FROM generate_series(1, %d) g";
        load.setup("CREATE TABLE %s (id bigserial PRIMARY KEY, account int, cents int);", table);
        load.setup(insert + ";", rows);
        if (growsFrom == 0) {
            load.script("note", tps, insert + ";", batch);
        } else {
            load.setup("CREATE TABLE retention AS SELECT true AS enabled;");
            load.script("note", tps, """
                    WITH added AS (%s RETURNING id)
                    DELETE FROM %s WHERE id = ANY (ARRAY(SELECT id - %d FROM added, retention WHERE enabled));
                    """, insert.formatted(batch), table, rows);
        }
        return table;
    }

    private static Function<Observed, Evidence> scanWhole(Load load, String table) {
        load.script(
                "total",
                load.between(10, 18) / 10.0,
                """
                \\set account random(0, 99)
                SELECT %s FROM %s WHERE account = :account;
                """,
                load.oneOf(List.of("count(*)", "sum(cents)", "max(cents)")),
                table);
        String rows = "SELECT seq_tup_read, seq_scan FROM pg_stat_user_tables WHERE relname = '%s'";
        return dearer(table, Gauge.addTo(load, rows, table));
    }

    private static Gauge rowsOfAnyScan(Load load, String table) {
        return Gauge.addTo(load, """
                SELECT seq_tup_read + idx_tup_fetch, seq_scan + idx_scan FROM pg_stat_user_tables WHERE relname = '%s'
                """, table);
    }
}
