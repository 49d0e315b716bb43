package io.pgsoak.bench.verdicts;

import io.pgsoak.bench.verdicts.Gauge.Series;
import java.util.function.Function;

/** Locks behind which the load's clients queue. */
final class Convoys {
    private static final String WAITING = "(SELECT count(*) FROM pg_locks WHERE NOT granted AND locktype IN (%s))";

    /** Of about 300 pages, which a throttled vacuum takes about three delays each to freeze. */
    private static final int FROZEN_ROWS = 6000;

    private Convoys() {}

    /** From a moment on, the row stays locked during a call to another service. More clients would not help. */
    static Function<Observed, Evidence> hotRow(Load load) {
        String table = load.name("totals", "balances", "quotas");
        double tps = load.between(30, 60) / 10.0;
        load.clients += load.between(4, 10);
        load.setup("""
                CREATE TABLE %1$s (id int PRIMARY KEY, uses bigint NOT NULL, call_seconds float8 NOT NULL);
                INSERT INTO %1$s SELECT g, 0, 0.002 FROM generate_series(1, %2$d) g;
                """, table, load.between(1, 200));
        load.script("charge", tps, """
                BEGIN;
                UPDATE %1$s SET uses = uses + 1 WHERE id = 1;
                SELECT pg_sleep(call_seconds) FROM %1$s WHERE id = 1;
                COMMIT;
                """, table);
        long millis = Math.round(load.between(140, 220) * 10 / tps);
        load.actions.add(
                Action.once(load.moment(3, 45), "UPDATE " + table + " SET call_seconds = " + millis + " / 1000.0"));
        String waiting = WAITING.formatted("'tuple', 'transactionid'");
        return behind(Gauge.addTo(load, "SELECT uses, %s FROM %s WHERE id = 1", waiting, table), tps);
    }

    /**
     * From a moment on each flush of WAL is slow. Other commits share a flush, but those that notify take turns. Only
     * with fsync does the server heed commit_delay.
     */
    static Function<Observed, Evidence> notifyLock(Load load) {
        double tps = load.between(140, 160) / 10.0;
        load.clients += load.between(8, 12);
        load.settings.put("fsync", "on");
        load.settings.put("commit_siblings", "0");
        String slow = "ALTER SYSTEM SET commit_delay = " + load.between(90, 100) * 1000 + "; SELECT pg_reload_conf()";
        load.actions.add(Action.once(load.moment(3, 45), slow));
        return behind(notifications(load, tps), tps);
    }

    static Function<Observed, Evidence> lightNotify(Load load) {
        Gauge gauge = notifications(load, load.between(5, 30) / 10.0);
        return observed -> {
            Series series = observed.of(gauge);
            return Evidence.of(
                    series.rise() > 0 && series.meanOfSecond() < 0.5,
                    "%,.0f commits notified, and %.1f waited at a time",
                    series.rise(),
                    series.meanOfSecond());
        };
    }

    /** A batch job ages a table that is frozen slowly, and a migration comes while that goes on. */
    static Function<Observed, Evidence> ddlBehindFreezing(Load load) {
        String table = load.name("products", "manifests", "contracts");
        load.settings.put("autovacuum_naptime", load.period(15, 30) + "s");
        load.setup("""
                CREATE TABLE %1$s (id int PRIMARY KEY, version int DEFAULT 0, body text) WITH (fillfactor = 85,
                  autovacuum_freeze_max_age = 100000, autovacuum_freeze_min_age = 0,
                  autovacuum_vacuum_cost_limit = 1, autovacuum_vacuum_cost_delay = %3$d);
                INSERT INTO %1$s SELECT g, 0, repeat('p', 300) FROM generate_series(1, %2$d) g;
                CREATE PROCEDURE run_batch() LANGUAGE plpgsql AS $$
                BEGIN
                  UPDATE %1$s SET version = version + 1 WHERE id %% 20 = 0;
                  FOR i IN 1 .. 101000 LOOP
                    PERFORM txid_current();
                    COMMIT;
                  END LOOP;
                  FOR i IN 1 .. 180 LOOP
                    EXIT WHEN EXISTS (SELECT FROM pg_stat_activity WHERE query ~ '^autovacuum: .*%1$s .to prevent');
                    PERFORM pg_sleep(0.5);
                    COMMIT;
                  END LOOP;
                END $$;
                """, table, FROZEN_ROWS, Math.max(6, load.period(25, 70)));
        load.script("view", load.between(15, 30) / 10.0, """
                \\set id random(1, %d)
                SELECT version FROM %s WHERE id = :id;
                """, FROZEN_ROWS, table);
        int count = load.between(4, 6);
        int every = load.seconds / count;
        for (int i = 0; i < count; i++) {
            String migrate = "CALL run_batch(); ALTER TABLE " + table + " ADD extra_" + i + " int";
            load.actions.add(Action.once(i * every + every * load.between(20, 45) / 100, migrate));
        }
        return observed -> {
            long freezes = observed.log().vacuums().stream()
                    .filter(vacuum ->
                            vacuum.againstWraparound() && vacuum.table().equals(table))
                    .count();
            Evidence stalls = observed.stalls();
            return Evidence.of(
                    freezes >= 3 && stalls.confirms(), "%d vacuums to prevent wraparound; %s", freezes, stalls.text());
        };
    }

    private static Gauge notifications(Load load, double tps) {
        String table = load.name("changes", "signals", "updates");
        load.setup("CREATE TABLE %s (id bigserial PRIMARY KEY, at timestamptz DEFAULT now());", table);
        load.script("publish", tps, """
                WITH added AS (INSERT INTO %1$s DEFAULT VALUES RETURNING id) SELECT pg_notify('%1$s', id::text) FROM added;
                """, table);
        return Gauge.addTo(load, "SELECT last_value, %s FROM %s_id_seq", WAITING.formatted("'object'"), table);
    }

    /** The gauge counts the script's runs, and the clients that wait for the lock. */
    private static Function<Observed, Evidence> behind(Gauge gauge, double tps) {
        return observed -> {
            Series late = observed.of(gauge).between(0.6 * observed.seconds(), observed.seconds());
            return Evidence.of(
                    late.risePerSecond() < 0.85 * tps && late.meanOfSecond() >= 2,
                    "the script ran %.1f times a second of %.1f, and %.1f clients waited for its lock",
                    late.risePerSecond(),
                    tps,
                    late.meanOfSecond());
        };
    }
}
