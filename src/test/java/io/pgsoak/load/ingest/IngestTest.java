package io.pgsoak.load.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.load.Dataset;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.SqlStates;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Examples;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IngestTest {
    private static final String ODD_SCHEMA = "it's \"a\" $$ :readings ?%s";

    @ParameterizedTest
    @ValueSource(strings = {"drop", "delete"})
    void onlyWhatHasExpiredGoesAndDamageIsFound(String method) throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        String[] keys = Examples.keys(
                "ingest.yml",
                "target.schema=" + ODD_SCHEMA,
                "workload.ingest.method=" + method,
                "workload.ingest.retention=1d",
                "workload.ingest.partitionSpan=1h");
        String schema = '"' + ODD_SCHEMA.replace("\"", "\"\"") + '"';
        Dataset dataset = database.dataset(keys);
        dataset.prepare(1, (stage, done) -> {});
        Mix mix = Workloads.withData(Configs.of(keys)).mix(1, 1);

        try (Connection connection = database.database().connect("test")) {
            // No upkeep has run, so the writer has to make its partition.
            write(mix, connection);
            if (method.equals("drop")) {
                database.execute("SELECT " + schema + ".ingest_cover(now() - interval '3 days', 3600)");
            }
            database.execute(
                    "INSERT INTO " + schema + ".readings SELECT now() - interval '3 days', 1, 1, 0, 0, 0, 0, 0, ''");
            Terminal upkeep = mix.upkeep().get(0);
            upkeep.attach(connection);
            while (upkeep.next() != Terminal.NOTHING) {
                upkeep.execute();
            }
        }

        assertThat(mix.takeRowsWritten()).isEqualTo(Map.of("copy", 1000L));
        assertThat(database.number("SELECT count(*) FROM " + schema + ".readings"))
                .isEqualTo(1000);
        assertThat(broken(dataset)).isEmpty();
        database.execute("UPDATE " + schema + ".readings SET battery = battery + 1 WHERE ctid = '(0,1)'");
        assertThat(broken(dataset)).containsExactly("2");
        database.execute("DELETE FROM " + schema + ".readings WHERE ctid = '(0,2)'");
        assertThat(broken(dataset)).containsExactly("1", "2");
        if (method.equals("drop")) {
            assertThat(database.number("SELECT count(*) FROM " + schema + ".readings_spans"))
                    .isBetween(3L, 4L);
            database.execute("DROP TABLE " + schema + ".readings_1");
            assertThat(broken(dataset)).containsExactly("3");
        }
        assertThat(dataset.drop().schema()).isTrue();
    }

    @Test
    void partitionsOfAnotherSpanFitBetweenThoseThatAreThere() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.dataset("workload.type=ingest").prepare(1, (stage, done) -> {});

        database.execute(
                "SELECT pgsoak.ingest_cover(to_timestamp(25), 10)",
                "SELECT pgsoak.ingest_cover(to_timestamp(5), 60)",
                "SELECT pgsoak.ingest_cover(to_timestamp(30), 60)",
                "SELECT pgsoak.ingest_expire(to_timestamp(29))",
                "SELECT pgsoak.ingest_expire(to_timestamp(29))",
                "SELECT pgsoak.ingest_cover(to_timestamp(60), 60)");

        assertThat(database.text("""
                        SELECT string_agg(concat_ws(' ', name, extract(epoch FROM starts)::int, extract(epoch FROM ends)::int), ', ' ORDER BY starts)
                        FROM pgsoak.readings_spans
                        """)).isEqualTo("readings_1 20 30, readings_3 30 60, readings_2 60 120");
    }

    @Test
    void aDropGivesWayToAReaderAndAWriterMakesUpForALostPartition() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        String[] keys = {"workload.type=ingest", "workload.ingest.retention=400d"};
        database.dataset(keys).prepare(1, (stage, done) -> {});
        Mix mix = Workloads.withData(Configs.of(keys)).mix(1, 1);
        database.execute("SELECT pgsoak.ingest_cover(to_timestamp(0), 60)");

        try (Connection connection = database.database().connect("test");
                Connection reader = database.database().connect("test");
                Statement reading = reader.createStatement()) {
            write(mix, connection);
            database.execute(
                    "DROP TABLE pgsoak.readings_2", "DELETE FROM pgsoak.readings_spans WHERE name = 'readings_2'");
            write(mix, connection);
            reading.execute("BEGIN; SELECT count(*) FROM pgsoak.readings");
            Terminal upkeep = mix.upkeep().get(0);
            upkeep.attach(connection);
            upkeep.next();

            assertThatThrownBy(upkeep::execute).extracting(SqlStates::of).isEqualTo(SqlStates.LOCK_NOT_AVAILABLE);
        }
        assertThat(database.number("SELECT count(*) FROM pgsoak.readings")).isEqualTo(1000);
        assertThat(database.number("SELECT count(*) FROM pgsoak.readings_spans"))
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"method, truncate", "retention, 0s", "partitionSpan, 1500ms", "batchRows, 0", "payloadBytes, 4001"})
    void aWrongKeyIsNamed(String key, String value) {
        assertThatThrownBy(
                        () -> Workloads.of(Configs.of("workload.type=ingest", "workload.ingest." + key + "=" + value)))
                .isInstanceOf(SoakException.class)
                .hasMessageContaining("workload.ingest." + key);
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"drop", "delete"})
    void aRunGoesOnAfterAGapInWhichEverythingHasExpired(String method, @TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        String[] keys = Examples.keys(
                "ingest.yml",
                "target.url=" + database.url(),
                "target.schema=pgsoak",
                "sampling.interval=1s",
                "sampling.sliceInterval=1s",
                "workload.duration=16s",
                "workload.ingest.method=" + method,
                "workload.ingest.batchRows=100",
                "workload.ingest.retention=2s",
                "workload.ingest.partitionSpan=1s");
        try (LiveSoak first = new LiveSoak(directory, keys).awaitSeconds(3)) {
            assertThat(first.summary().rows().written()).isPositive();
        }
        String last = "'" + database.text("SELECT max(taken_at)::text FROM pgsoak.readings") + "'::timestamptz";
        Await.until(
                "the partitions have run out",
                () -> database.number("SELECT (now() > " + last + " + interval '4s')::int") == 1);

        try (LiveSoak second = new LiveSoak(directory, keys)) {
            Summary summary = second.awaitEnd();

            assertThat(summary.errors()).isZero();
            assertThat(summary.upkeep().errors()).isZero();
            assertThat(summary.commitsLost()).isZero();
            assertThat(summary.steps()).isEmpty();
            assertThat(summary.consistency().checks()).noneMatch(Consistency.Check::failed);
            assertThat(summary.rows().written()).isEqualTo(100 * summary.transactions());
            assertThat(summary.upkeep().rowsDeleted().get("readings")).isPositive();
            assertThat(summary.alerts()).noneMatch(alert -> alert.subject().contains("readings"));
        }
        assertThat(database.number("SELECT count(*) FROM pgsoak.readings WHERE taken_at <= " + last))
                .isZero();
    }

    private static void write(Mix mix, Connection connection) throws SQLException {
        Terminal writer = mix.terminal(0, new SplittableRandom());
        writer.attach(connection);
        writer.next();
        writer.execute();
    }

    private static List<String> broken(Dataset dataset) throws InterruptedException {
        return dataset.verify().failures().stream().map(Consistency.Check::name).toList();
    }
}
