package io.pgsoak.sample.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgsoak.history.FrameSum;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import io.pgsoak.testing.TpccLoad;
import io.pgsoak.testing.Watcher;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Bloat as pgsoak measures it, against what VACUUM FULL then gives back. Each error is printed, in percent of the
 * relation's size.
 */
class BloatTest {
    private static final long LARGE = 8 << 20;

    /** Rebuilds everything, and returns each large relation's error in each of some earlier samples. */
    private static Map<String, Double> errors(TestDatabase database, Map<String, FrameSum> samples) {
        database.execute("VACUUM FULL");
        Map<String, Double> errors = new TreeMap<>();
        samples.forEach((when, sample) -> sample.latest(Metric.RELATION_SIZE_BYTES)
                .forEach((key, bytes) -> {
                    if (bytes > LARGE) {
                        double givenBack =
                                bytes - (double) database.number("SELECT pg_table_size('" + key.subject() + "')");
                        double bloat = sample.last(Metric.RELATION_BLOAT_BYTES.of(
                                key.subject(), key.labels().get(1)));
                        errors.put(when + " " + key.subject(), 100 * (bloat - Math.max(0, givenBack)) / bytes);
                        System.out.printf(
                                Locale.ROOT,
                                "%-10s %-32s %8s, %3.0f%% bloat, error %+.1f%%%n",
                                when,
                                key.subject(),
                                Format.bytes(bytes),
                                100 * givenBack / bytes,
                                errors.get(when + " " + key.subject()));
                    }
                }));
        return errors;
    }

    private static FrameSum measure(TestDatabase database) throws InterruptedException {
        try (Watcher watcher = new Watcher(database)) {
            return watcher.totals();
        }
    }

    private static void load(TestDatabase database, int transactions) throws Exception {
        try (TpccLoad load = new TpccLoad(database)) {
            load.awaitMore(Metric.TRANSACTIONS, transactions);
        }
    }

    private static void assertWithin(double percent, Map<String, Double> errors, int atLeast) {
        assertThat(errors)
                .hasSizeGreaterThanOrEqualTo(atLeast)
                .allSatisfy((name, error) -> assertThat(error).as(name).isBetween(-percent, percent));
    }

    @Test
    @LongInCi
    void tpccBriefly() throws Exception {
        tpcc(3000, 4000);
    }

    @Test
    @Tag("long")
    void tpccAtLength() throws Exception {
        tpcc(20_000, 12_000);
    }

    /** Fresh, after some healthy transactions, and under and after a snapshot that is held for some more. */
    private static void tpcc(int healthy, int whileHeld) throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        TestDatabase reader = database.asNewRole("");
        database.execute(
                "GRANT USAGE ON SCHEMA pgsoak TO PUBLIC", "GRANT SELECT ON ALL TABLES IN SCHEMA pgsoak TO PUBLIC");
        assertWithin(3, errors(database, Map.of("fresh", measure(reader))), 5);

        database.execute("ALTER TABLE pgsoak.customer SET (fillfactor = 80)", "VACUUM FULL pgsoak.customer");
        load(database, healthy);
        assertWithin(3, errors(database, Map.of("healthy", measure(reader))), 5);

        FrameSum held;
        try (Handle holder = database.jdbi().open()) {
            holder.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            load(database, whileHeld);
            held = measure(reader);
        }
        assertThat(held.last(Metric.BLOAT_BYTES.of())).isGreaterThan(1700L * whileHeld);
        database.execute("VACUUM");
        assertWithin(3, errors(database, Map.of("held", held, "after", measure(reader))), 10);
    }

    @Test
    @Tag("long")
    void otherShapes() throws InterruptedException {
        TestDatabase database = TestServer.shared().emptyDatabase();
        String noise = "(SELECT string_agg(md5(i || '-' || j), '') FROM generate_series(1, %s) j)";
        database.execute(
                "CREATE TABLE toasted AS SELECT i, " + noise.replace("%s", "20 + i % 300")
                        + " AS body, md5(i::text) AS title FROM generate_series(1, 6000) i",
                "CREATE TABLE wide AS SELECT i, " + noise.replace("%s", "62")
                        + " AS body FROM generate_series(1, 10000) i",
                "CREATE TABLE nulls AS SELECT i, "
                        + IntStream.range(2, 40)
                                .mapToObj(n -> "CASE WHEN i % " + n + " = 0 THEN i::bigint END AS c" + n)
                                .collect(Collectors.joining(", "))
                        + " FROM generate_series(1, 200000) i",
                "CREATE TABLE keys AS SELECT i, i % 10 AS few, hashint4(i / 6) AS some_, CASE WHEN i % 3 = 0 THEN i END AS sparse, md5(i::text) AS code FROM generate_series(1, 700000) i",
                "CREATE TABLE dropped AS SELECT i, repeat('x', 200) AS gone, "
                        + noise.replace("%s", "CASE WHEN i % 50 = 0 THEN 200 ELSE 1 END")
                        + " AS toasted FROM generate_series(1, 40000) i",
                "ALTER TABLE dropped DROP gone, DROP toasted, ADD added bigint DEFAULT 7",
                "CREATE INDEX keys_10_values ON keys (few) WITH (fillfactor = 50)",
                "CREATE INDEX keys_6_rows_each ON keys (some_) WITH (fillfactor = 60)",
                "CREATE INDEX keys_mostly_null ON keys (sparse)",
                "CREATE INDEX keys_not_deduplicated ON keys (few) WITH (deduplicate_items = off)",
                "CREATE INDEX keys_partial ON keys (code) WHERE few < 3 AND code != 'a?:b'",
                "CREATE INDEX keys_expression ON keys (upper(left(code, 12 + few)))");
        Stream.of("toasted", "wide", "nulls", "keys")
                .forEach(table -> database.execute("DELETE FROM " + table + " WHERE hashint4(i) % 3 = 0"));
        assertWithin(10, errors(database, Map.of("deleted", measure(database))), 11);
    }

    @Test
    void withPgMonitorAloneBloatIsUnknownUntilThereIsPgstattuple() throws InterruptedException {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.execute(
                "CREATE TABLE t AS SELECT i, md5(i::text) FROM generate_series(1, 500000) i",
                "CREATE INDEX t_index ON t (i)",
                "DELETE FROM t WHERE i % 2 = 0",
                "VACUUM t");
        TestDatabase monitor = database.asNewRole("IN ROLE pg_monitor");
        try (Watcher watcher = new Watcher(monitor)) {
            assertThat(watcher.level(Metric.RELATION_SIZE_BYTES.of("public.t", "table")))
                    .isPositive();
            assertThat(watcher.level(Metric.RELATION_BLOAT_BYTES.of("public.t", "table")))
                    .isNull();
            assertThat(watcher.level(Metric.BLOAT_GROWTH_BYTES.of())).isNull();
            assertThat(watcher.unavailable())
                    .containsPattern("GRANT .* TO " + monitor.address().user() + ";.*pgstattuple");
        }
        database.execute("CREATE EXTENSION pgstattuple");
        FrameSum sample = measure(monitor);
        assertThat(sample.latest(Metric.BLOAT_MEASUREMENT_AGE_SECONDS))
                .containsKey(Metric.BLOAT_MEASUREMENT_AGE_SECONDS.of("public.t", "pgstattuple"));
        assertWithin(5, errors(database, Map.of("extension", sample)), 2);
    }

    @Test
    void growthIsSplitAndBetweenMeasurementsFollowsTheCounters() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        String rows = "INSERT INTO t SELECT i, repeat('x', 100) FROM generate_series(1, 50000) i";
        database.execute("CREATE TABLE t (i int, filler text) WITH (autovacuum_enabled = off)", rows);
        Await.until(
                "the rows are counted", () -> database.number("SELECT n_live_tup FROM pg_stat_user_tables") == 50_000);
        long size = database.number("SELECT pg_relation_size('t')");
        TestDatabase reader = database.asNewRole("");
        database.execute("GRANT SELECT ON t TO PUBLIC");
        try (Watcher watcher = new Watcher(reader)) {
            assertThat(watcher.level(Metric.BLOAT_MEASUREMENT_AGE_SECONDS.of("public.t", "all_pages")))
                    .isNotNull();
            // Without SELECT it cannot be measured again, as when its turn has not come.
            database.execute("REVOKE SELECT ON t FROM PUBLIC", rows, "UPDATE t SET i = -i");
            Await.until(
                    "the changes are counted",
                    () -> database.number("SELECT n_tup_upd FROM pg_stat_user_tables") == 100_000);
            watcher.sample();
            assertThat(watcher.level(Metric.LIVE_GROWTH_BYTES.of())).isCloseTo(size, withinPercentage(3));
            assertThat(watcher.level(Metric.BLOAT_GROWTH_BYTES.of())).isCloseTo(2 * size, withinPercentage(3));
        }
        try (Watcher off = new Watcher(database, "sampling.bloatBudget=0")) {
            assertThat(off.level(Metric.BLOAT_BYTES.of())).isNull();
        }
    }
}
