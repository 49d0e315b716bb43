package io.pgsoak.sample;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.pgsoak.app.metrics.Meters;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.Tick;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.page.ReportFormat;
import io.pgsoak.sample.space.RelationRegistry;
import io.pgsoak.sample.space.RelationSampler;
import io.pgsoak.store.RunWriter;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Simulation;
import io.pgsoak.testing.Storage;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import io.pgsoak.testing.Watcher;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables and slots that come and go, through the real sampler, engine, meters and store. */
class ChurnTest {
    private static final int MINUTE = 60;
    private static final int HOUR = 3600;
    private static final int DAY = 24 * HOUR;
    private static final int ROWS_A_PARTITION = 100;
    private static final int OLD_TABLE = -1;
    private static final int LATE_TABLE = -2;

    private static final List<String> COLUMNS = List.of(
            ("oid table name toast_name partition_of may_alter method file chosen part pages planner_rows live dead "
                            + "inserted updated hot_updated deleted autovacuums vacuums tidied options enabled trigger all_visible xid_age "
                            + "multixact_age transaction_oldest transaction_own_age multixact_oldest multixact_own_age transaction_option "
                            + "transaction_setting multixact_option multixact_setting vacuuming vacuum_pid lock locked_out bytes toast_bytes")
                    .split(" "));

    private static final Map<String, Integer> POSITIONS = Maps.toMap(COLUMNS, COLUMNS::indexOf);

    @ParameterizedTest
    @EnumSource(Storage.class)
    void seriesStopGrowingWhileTotalsStayWholeAndWhatLastsHasItsOwn(Storage storage, @TempDir Path directory) {
        try (Partitions run = new Partitions(directory, storage, 3 * MINUTE)) {
            run.until(HOUR);
            int series = run.series();
            int meters = run.meters.scrape().length();
            run.until(3 * HOUR);
            assertThat(series).isLessThan(8000);
            // Only those of the table that was created in the second hour.
            assertThat(run.series() - series).isBetween(10, 30);
            assertThat(run.meters.scrape().length()).isLessThan(meters + 5000);

            FrameSum totals = run.simulation.read(RunHistory::totals);
            assertThat(totals.total(Metric.ROWS_INSERTED)).isEqualTo(3L * HOUR * ROWS_A_PARTITION);
            assertThat(totals.get(Metric.RELATION_SIZE_BYTES.of("public.old", "table"))
                            .orElseThrow()
                            .weight())
                    .as("samples of the smallest table")
                    .isEqualTo(3 * HOUR / MINUTE + 1);
            assertThat(totals.last(Metric.SLOT_RETAINED_BYTES.of(Metric.OTHERS)))
                    .isEqualTo(5000);
            assertThat(totals.last(Metric.SLOT_RETAINED_BYTES.of("lasting"))).isEqualTo(1);
            assertThat(run.simulation.summary().relations())
                    .extracting(Summary.Relation::name)
                    .containsOnly("public.old", "public.late", Metric.OTHERS);
        }
    }

    /** Prints the figures in {@code docs/validation.md}. */
    @Test
    @Tag("long")
    void aMonthOfANewPartitionEachSecond(@TempDir Path directory) {
        try (Partitions run = new Partitions(directory, Storage.SQLITE, 2 * MINUTE)) {
            Set<Integer> series = new HashSet<>();
            for (int day : List.of(1, 2, 7, 14, 30)) {
                run.until(day * DAY);
                // The serial collector leaves some garbage in all but every fourth.
                long heap = Long.MAX_VALUE;
                for (int round = 0; round < 4; round++) {
                    System.gc();
                    heap = Math.min(
                            heap,
                            ManagementFactory.getMemoryMXBean()
                                    .getHeapMemoryUsage()
                                    .getUsed());
                }
                long began = System.nanoTime();
                Store reader =
                        Store.openIfPresent(directory.resolve("history.db")).orElseThrow();
                long opened = System.nanoTime();
                reader.read(Simulation.ID, Summarizer::summarize);
                long summarized = System.nanoTime();
                reader.read(Simulation.ID, history -> ReportFormat.HTML.of(history, false));
                series.add(run.series());
                System.out.printf(
                        "day %2d: %d series, heap %d MB, open %.2f s, summary %.2f s, HTML %.2f s%n",
                        day,
                        run.series(),
                        heap >> 20,
                        (opened - began) / 1e9,
                        (summarized - opened) / 1e9,
                        (System.nanoTime() - summarized) / 1e9);
            }
            assertThat(series).hasSize(1);
        }
    }

    @Test
    void onARealServerTheRowsAndTheBloatOfTablesWithoutANameStillCount() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.execute("CREATE TABLE old AS SELECT 1 AS i");
        try (Watcher watcher = new Watcher(database, "sampling.bloatBudget=100MB")) {
            for (int round = 0; round < 6; round++) {
                createTables(database, round);
                watcher.sample();
                database.execute("DROP SCHEMA s" + round + " CASCADE");
            }
            watcher.sample();
            int named = watcher.totals().all(Metric.RELATION_SIZE_BYTES).size();
            long bloat = watcher.level(Metric.BLOAT_GROWTH_BYTES.of());
            long inserted = watcher.totals().total(Metric.ROWS_INSERTED, Metric.OTHERS);

            database.execute(
                    "CREATE TABLE wasteful WITH (autovacuum_enabled = off) AS SELECT generate_series(1, 100000) AS i",
                    "DELETE FROM wasteful WHERE i > 10");
            Await.until(
                    "its rows are counted",
                    () -> database.number("SELECT n_tup_del FROM pg_stat_user_tables WHERE relname = 'wasteful'") > 0);
            FrameSum sample = watcher.sample();

            assertThat(watcher.totals().all(Metric.RELATION_SIZE_BYTES).keySet())
                    .filteredOn(key -> key.subject().matches("s[345].*|public.wasteful"))
                    .hasSizeLessThan(Math.min(named, 41));
            assertThat(sample.last(Metric.RELATION_SIZE_BYTES.of("public.wasteful", "table")))
                    .isNull();
            assertThat(sample.last(Metric.RELATION_SIZE_BYTES.of("public.old", "table")))
                    .isPositive();
            assertThat(sample.last(Metric.BLOAT_GROWTH_BYTES.of()) - bloat).isGreaterThan(3_000_000);
            assertThat(sample.last(Metric.RELATION_BLOAT_BYTES.of(Metric.OTHERS, "table")))
                    .isGreaterThan(3_000_000);
            assertThat(watcher.totals().total(Metric.ROWS_INSERTED, Metric.OTHERS) - inserted)
                    .isGreaterThanOrEqualTo(100_000);

            watcher.skip(Duration.ofMinutes(2));
            assertThat(watcher.sample().last(Metric.DEAD_ROWS.of("public.wasteful")))
                    .isEqualTo(99_990);
        }
    }

    private static void createTables(TestDatabase database, int round) {
        database.execute(
                "CREATE SCHEMA s" + round,
                "DO $$ BEGIN FOR i IN 1..50 LOOP EXECUTE format('CREATE TABLE s" + round
                        + ".t%s AS SELECT generate_series(1, 1000) AS i', i); END LOOP; END $$");
    }

    /** A server that gains a partition with an index each second and drops it in time. It is sampled once a minute. */
    private static final class Partitions implements AutoCloseable {
        final Simulation simulation;
        final Meters meters = new Meters();
        private final RelationSampler sampler =
                new RelationSampler(new RelationRegistry(RelationRegistry.Earlier.NONE), false, Duration.ofMinutes(10));
        private final RunWriter writer;
        private final int lifetime;
        private int second;

        Partitions(Path directory, Storage storage, int lifetime) {
            this.lifetime = lifetime;
            simulation = new Simulation(
                    directory, storage.with("workload.type=none", "workload.duration=forever", "sampling.interval=1m"));
            writer = simulation.store().writer(Simulation.ID);
        }

        void until(int end) {
            List<EngineOutput> outputs = new ArrayList<>();
            for (; second <= end; second += MINUTE) {
                Instant now = Simulation.START.plusSeconds(second);
                Readings relations = new Readings(() -> now);
                sampler.read(this::rows, relations);
                List<Reading> slots =
                        new ArrayList<>(List.of(new Reading(Metric.SLOT_RETAINED_BYTES.of("lasting"), 1)));
                for (int i = 1; i <= 5; i++) {
                    slots.add(new Reading(Metric.SLOT_RETAINED_BYTES.of("sync_" + (second + i)), i * 1000));
                    slots.add(new Reading(Metric.REPLICA_BEHIND_SECONDS.of("backup_" + (second + i)), 0));
                }
                EngineOutput output = simulation
                        .engine()
                        .advance(List.of(
                                relations.sample("relations"),
                                new Sample("replication", now, slots),
                                new Sample(
                                        "vacuum_progress",
                                        now,
                                        IntStream.range(0, 3)
                                                .mapToObj(i -> new Reading(
                                                        Metric.VACUUM_ELAPSED_SECONDS.of("public.p" + (second + i)), 1))
                                                .toList()),
                                new Tick.Counted(now, MINUTE, 6000)));
                meters.advanced(output, simulation.engine().status(), true);
                outputs.add(output);
                if (second % (6 * HOUR) == 0 || second == end) {
                    writer.append(outputs);
                    outputs.clear();
                    simulation.expire(Duration.ZERO);
                }
            }
        }

        int series() {
            FrameSum totals = simulation.read(RunHistory::totals);
            return Stream.of(Metric.values())
                    .mapToInt(metric -> totals.all(metric).size())
                    .sum();
        }

        private List<QueryRow> rows(String query, Map<String, ?> arguments) {
            if (query.equals("sizes")) {
                return Splitter.on(CharMatcher.anyOf("{,}"))
                        .omitEmptyStrings()
                        .splitToStream((String) arguments.get("oids"))
                        .map(oid ->
                                row(Map.of("oid", Long.valueOf(oid), "bytes", oid.startsWith("-") ? 8192 : 819_200)))
                        .toList();
            }
            IntStream partitions = IntStream.rangeClosed(Math.max(1, second - lifetime + 1), second);
            if (query.equals("indexes")) {
                return partitions
                        .mapToObj(i -> row(Map.of(
                                "oid", 2 * i + 1, "table", 2 * i, "name", "public.p" + i + "_pkey", "pages", 100)))
                        .toList();
            }
            List<QueryRow> tables = new ArrayList<>(List.of(table(OLD_TABLE, "old", 0)));
            if (second > 1.5 * HOUR) {
                tables.add(table(LATE_TABLE, "late", 0));
            }
            partitions.forEach(i -> tables.add(table(2 * i, "p" + i, ROWS_A_PARTITION)));
            return tables;
        }

        private static QueryRow table(int oid, String name, int rows) {
            return row(Map.of(
                    "oid",
                    oid,
                    "table",
                    oid,
                    "name",
                    "public." + name,
                    "chosen",
                    true,
                    "part",
                    "heap",
                    "pages",
                    rows,
                    "live",
                    rows,
                    "inserted",
                    rows,
                    "dead",
                    0,
                    "enabled",
                    true));
        }

        private static QueryRow row(Map<String, Object> values) {
            Object[] all = new Object[COLUMNS.size()];
            values.forEach((column, value) -> all[POSITIONS.get(column)] = value);
            return new QueryRow(POSITIONS, Arrays.asList(all));
        }

        @Override
        public void close() {
            writer.close();
            simulation.close();
        }
    }
}
