package io.pgsoak.bench.verdicts;

import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Parent rows that several transactions lock at once through a foreign key. */
final class Multixacts {
    private static final double MEMBER_SPACE = 0x1p32;
    private static final int DAY = 86_400;

    /** A page of 8 kB holds 1,636 members. */
    private static final String MEMBERS = """
            SELECT sum((pg_stat_file('pg_multixact/members/' || name)).size) / 8192 * 1636,
              (SELECT count(*) FROM pg_prepared_xacts)
            FROM pg_ls_dir('pg_multixact/members') name
            """;

    private Multixacts() {}

    /**
     * Forgotten prepared transactions lock the parents, so each new lock copies them all, and no vacuum can give
     * members back. Each leaves out another parent, so that no two parents can share a multixact.
     */
    static Function<Observed, Evidence> membersRunOut(Load load) {
        int holders = load.between(60, 90);
        double tps = load.between(20, 30) / 10.0;
        int parents = (int) Math.ceil(MEMBER_SPACE / (load.between(12, 22) * DAY) / tps / holders);
        int at = load.moment(3, 25);
        String table = family(load, parents);
        load.settings.put("max_prepared_transactions", "100");
        load.script("fan-out", tps, "INSERT INTO %1$s_entries (parent) SELECT id FROM %1$s;", table);
        String hold = "BEGIN; SELECT FROM %1$s WHERE id <> %2$d FOR KEY SHARE; PREPARE TRANSACTION 'transfer-%2$d'";
        load.actions.add(Action.once(
                at,
                IntStream.rangeClosed(1, holders)
                        .mapToObj(holder -> hold.formatted(table, holder))
                        .collect(Collectors.joining("; "))));
        Gauge members = Gauge.addTo(load, MEMBERS);
        return observed -> {
            Gauge.Series series = observed.of(members).between(0.5 * load.seconds, load.seconds);
            double days = MEMBER_SPACE / series.risePerSecond() / DAY;
            return Evidence.of(
                    days > 0 && days < 30 && series.end().second() > 0,
                    "%,.0f members a second, kept by %.0f prepared transactions, fill their space in %.0f days",
                    series.risePerSecond(),
                    series.end().second(),
                    days);
        };
    }

    static Function<Observed, Evidence> popularParent(Load load) {
        int parents = load.between(2, 20);
        String table = family(load, parents);
        load.clients += 5;
        load.script("enter", load.between(20, 35) / 10.0, """
                \\set parent random_zipfian(1, %d, 2.5)
                BEGIN;
                INSERT INTO %s_entries (parent) VALUES (:parent);
                \\sleep %d ms
                COMMIT;
                """, parents, table, load.between(250, 450));
        Gauge made = Gauge.addTo(load, "SELECT mxid_age(relminmxid), 0 FROM pg_class WHERE relname = '%s'", table);
        return observed -> {
            double count = observed.of(made).rise();
            return Evidence.of(count > 0 && count < 5 * load.seconds, "%,.0f multixacts were made", count);
        };
    }

    private static String family(Load load, int parents) {
        String table = load.name("tenants", "plans", "warehouses");
        load.setup("""
                CREATE TABLE %1$s (id int PRIMARY KEY);
                CREATE TABLE %1$s_entries (parent int NOT NULL REFERENCES %1$s, at timestamptz DEFAULT now());
                INSERT INTO %1$s SELECT generate_series(1, %2$d);
                """, table, parents);
        return table;
    }
}
