package io.pgsoak.load.insert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.history.RunHistory;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.InUseLock;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.LoadStep;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.StepReport;
import io.pgsoak.report.Summary;
import io.pgsoak.report.text.SummaryText;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Examples;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InsertTest {
    private static final String INDEXES = "SELECT count(*) FROM pg_indexes WHERE indexname LIKE 'purchases%by%'";

    @Test
    void deletesHoldTheSizeDamageIsFoundAndANewRunStartsAfresh() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        String[] keys = Examples.keys(
                "insert.yml",
                "target.schema=it's \"a\" :table ?",
                "workload.insert.tables=1",
                "workload.insert.rows=150");
        String table = "\"it's \"\"a\"\" :table ?\".purchases_1";
        Dataset dataset = database.dataset(keys);
        dataset.prepare(1, (stage, done) -> {});
        Workload workload = Workloads.withData(Configs.of(keys));
        Mix mix = workload.mix(1, 1);
        Terminal client = mix.terminal(0, new SplittableRandom(1));

        try (Connection connection = database.database().connect("test")) {
            for (int stage = 0; stage < 2; stage++) {
                mix.enter(stage);
                run(client, connection, 2);
                assertThat(mix.isThrough()).isFalse();
                run(client, connection, 1);
                assertThat(mix.isThrough()).isTrue();
            }
            mix.enter(2);
            run(client, connection, 1);
            mix.enter(3);
            run(client, connection, 9);
            run(mix.background(new SplittableRandom(2)).get(0), connection, 1);
            run(mix.upkeep().get(0), connection, 2);
        }

        assertThat(mix.upkeep().get(0).next()).isEqualTo(Terminal.NOTHING);
        assertThat(mix.takeRowsWritten()).isEqualTo(Map.of("insert", 200L, "paced_insert", 50L));
        assertThat(database.text("SELECT count(*) || ' from ' || min(transactionid) FROM " + table))
                .isEqualTo("150 from 30000");
        assertThat(database.number(INDEXES)).isEqualTo(3);
        assertThat(dataset.verify().failures()).isEmpty();
        database.execute(
                "DELETE FROM " + table + " WHERE transactionid = 50049",
                "UPDATE " + table + " SET price = price + 1 WHERE transactionid = 50000");
        assertThat(dataset.verify().failures())
                .extracting(Consistency.Check::name)
                .containsExactly("1", "2");
        assertThat(workload.slice(1))
                .extracting(slice -> database.number("SELECT count(*) FROM (" + slice.violations() + ") v"))
                .containsExactly(1L, 1L);

        dataset.reset();
        assertThat(database.number("SELECT count(*) FROM " + table) + database.number(INDEXES))
                .isZero();
        assertThat(dataset.drop().schema()).isTrue();
    }

    @Test
    void theTablesOfAnotherRunAreNotEmptied() throws Exception {
        Dataset dataset = TestServer.shared().emptyDatabase().dataset("workload.type=insert");
        dataset.prepare(1, (stage, done) -> {});

        try (InUseLock unused = dataset.use()) {
            assertThatThrownBy(dataset::reset).hasMessageContaining("A pgsoak is running");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "rates, '[100, 0]'",
        "rates, '[1.5]'",
        "rates, '[[1]]'",
        "rates, fast",
        "tables, 101",
        "batchRows, 10001"
    })
    void aWrongKeyIsNamed(String key, String value) {
        assertThatThrownBy(
                        () -> Workloads.of(Configs.of("workload.type=insert", "workload.insert." + key + "=" + value)))
                .isInstanceOf(SoakException.class)
                .hasMessageContaining("workload.insert." + key);
    }

    @Tag("long")
    @Test
    void aResumedRunGoesOnInItsStepAndEachStepIsReported(@TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        String[] keys = Examples.keys(
                "insert.yml",
                "target.url=" + database.url(),
                "workload.clients=2",
                "workload.insert.tables=2",
                "workload.insert.longestStep=3s",
                "workload.duration=forever");
        try (LiveSoak first = new LiveSoak(directory, keys).awaitSeconds(1)) {
            Await.until(
                    "the indexes are built", () -> first.read(RunHistory::steps).size() >= 3);
        }

        try (LiveSoak second = new LiveSoak(directory, keys)) {
            Await.until(
                    "the last step begins", () -> second.read(RunHistory::steps).size() == 6);
            Summary summary = second.awaitSeconds(2).end();

            List<StepReport> steps = summary.steps();
            assertThat(second.read(RunHistory::steps))
                    .extracting(LoadStep::name)
                    .containsExactly("load", "index", "insert", "query_100", "query_500", "query_1000");
            assertThat(List.of(0, 2, 3, 4)).allMatch(step -> steps.get(step).seconds() == 3);
            assertThat(steps.stream().mapToLong(StepReport::operations).sum()).isEqualTo(summary.transactions());
            assertThat(steps.stream().mapToLong(step -> step.rows().written()).sum())
                    .isEqualTo(summary.rows().written())
                    .isEqualTo(database.number(
                                    "SELECT (SELECT count(*) FROM purchases.purchases_1) + (SELECT count(*) FROM purchases.purchases_2)")
                            + summary.upkeep().rowsDeleted().values().stream()
                                    .mapToLong(Long::longValue)
                                    .sum());
            assertThat(steps.get(4).pace().wantedRowsPerSecond()).isEqualTo(1000);
            assertThat(steps.get(4).pace().achievedRowsPerSecond()).isPositive();
            assertThat(steps.get(2).sizes().indexBytes())
                    .isGreaterThan(steps.get(0).sizes().indexBytes());
            assertThat(steps.get(0).perOperation().walBytes()).isPositive();
            assertThat(summary.errors()).isZero();
            assertThat(summary.commitsLost()).isZero();
            assertThat(summary.consistency().checks()).noneMatch(Consistency.Check::failed);
            assertThat(SummaryText.render(summary)).contains("query_1000", "paced_insert", "of 2,000");
        }
    }

    private static void run(Terminal terminal, Connection connection, int times) throws SQLException {
        terminal.attach(connection);
        for (int i = 0; i < times; i++) {
            assertThat(terminal.next()).isNotEqualTo(Terminal.NOTHING);
            terminal.execute();
        }
    }
}
