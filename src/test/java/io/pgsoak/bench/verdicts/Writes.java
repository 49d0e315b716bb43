package io.pgsoak.bench.verdicts;

import java.util.function.Function;

/** Ways of writing that have a bad name, in doses that do no harm. */
final class Writes {
    private Writes() {}

    static Function<Observed, Evidence> savepoints(Load load) {
        String table = load.name("imports", "steps", "attempts");
        int count = load.between(2, 8);
        String step = "SAVEPOINT step;\nINSERT INTO " + table + " DEFAULT VALUES;\nRELEASE step;\n";
        load.setup("CREATE TABLE %s (id bigserial PRIMARY KEY, top bigint DEFAULT txid_current());", table);
        load.script("import", load.between(10, 20) / 10.0, "BEGIN;\n%sCOMMIT;", step.repeat(count));
        Gauge ids = Gauge.addTo(load, """
                SELECT count(DISTINCT xmin::text), count(DISTINCT top) FROM (SELECT xmin, top FROM %s ORDER BY id DESC LIMIT 200) t
                """, table);
        return observed -> {
            Gauge.Reading end = observed.of(ids).end();
            double each = end.first() / end.second();
            return Evidence.of(each > 1.5, "a transaction had %.1f subtransactions", each);
        };
    }

    /** Each update changes an indexed column, from the first second on. */
    static Function<Observed, Evidence> neverHot(Load load) {
        String table = load.name("devices", "presence", "leases");
        int rows = load.between(3000, 10_000);
        int batch = load.between(3, 12);
        load.setup("""
                CREATE TABLE %1$s (id int PRIMARY KEY, seen timestamptz DEFAULT clock_timestamp(), kind int, name text);
                INSERT INTO %1$s (id, kind, name) SELECT g, g %% 40, md5(g::text) FROM generate_series(1, %2$d) g;
                CREATE INDEX ON %1$s (seen);
                CREATE INDEX ON %1$s (%3$s);
                """, table, rows, load.between(0, 1) == 0 ? "kind" : "name");
        load.script("touch", load.between(10, 30) / 10.0, """
                \\set id random(1, %d)
                UPDATE %s SET seen = clock_timestamp() WHERE id BETWEEN :id AND :id + %d;
                """, rows - batch + 1, table, batch - 1);
        Gauge updates = Gauge.addTo(
                load, "SELECT n_tup_upd, n_tup_hot_upd FROM pg_stat_user_tables WHERE relname = '%s'", table);
        return observed -> {
            Gauge.Reading end = observed.of(updates).end();
            return Evidence.of(
                    end.first() > 0 && end.second() == 0, "%,.0f of %,.0f updates were HOT", end.second(), end.first());
        };
    }
}
