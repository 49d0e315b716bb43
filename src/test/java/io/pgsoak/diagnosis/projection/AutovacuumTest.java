package io.pgsoak.diagnosis.projection;

import static io.pgsoak.diagnosis.projection.Models.DAY;
import static io.pgsoak.diagnosis.projection.Models.appended;
import static io.pgsoak.diagnosis.projection.Models.server;
import static io.pgsoak.diagnosis.projection.Models.updated;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgsoak.diagnosis.projection.Range.Bound;
import io.pgsoak.diagnosis.projection.TableModel.Obstacle;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The model against what follows from PostgreSQL's rules by hand. */
class AutovacuumTest {
    private static final String NO_DELAY = "autovacuum_vacuum_cost_delay=0";

    private static Course run(double seconds, ServerModel server) {
        return new Course(server, Bound.LIKELY, seconds, 60);
    }

    private static double peak(Course course, int table) {
        return course.tables.get(table).peakDeadRows;
    }

    @ParameterizedTest
    @ValueSource(doubles = {1, 30, 3650})
    void deadRowsPeakAtTheThresholdOrANapsWorthHoweverManyStepsAreSkipped(double days) {
        Course course =
                run(days * DAY, server(0, List.of(updated("slow", 1e6, 10), updated("busy", 1000, 100)), NO_DELAY));

        assertThat(peak(course, 0)).isBetween(200_050.0, 1.07 * 200_050);
        assertThat(peak(course, 1)).isCloseTo(6000, withinPercentage(5));
        assertThat(course.tables.get(0).bytes[0]).isCloseTo(1.2e6 * Models.ROW, withinPercentage(1.5));
        assertThat(course.behindAt).containsOnly(Double.POSITIVE_INFINITY);
    }

    @Test
    void vacuumCommandsKeepATableLevelThatAutovacuumLeavesAlone() {
        TableModel table =
                Models.vacuumed(new TableModel.Vacuuming(Obstacle.NONE, 0, 0, 45), updated("t", 10_000, 100));
        Course course = run(30 * DAY, server(0, List.of(table), "autovacuum=off"));

        assertThat(peak(course, 0)).isCloseTo(4500, withinPercentage(1));
        assertThat(course.behindAt[0]).isInfinite();
    }

    @Test
    void version18CapsTheThresholdAndATablesOwnOptionsWin() {
        TableModel large = updated("large", 2e9, 5000);
        Course course = run(
                30 * DAY,
                server(
                        0,
                        List.of(large, updated("own", 1e6, 10).with(Map.of("autovacuum_vacuum_scale_factor", "0.01"))),
                        NO_DELAY,
                        "server_version_num=180000",
                        "autovacuum_vacuum_max_threshold=100000000"));

        assertThat(peak(course, 0)).isBetween(1e8, 1.2e8);
        assertThat(peak(course, 1)).isBetween(10_050.0, 11_500.0);
        assertThat(peak(run(30 * DAY, server(0, List.of(large), NO_DELAY)), 0)).isGreaterThan(4e8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HORIZON", "LOCK", "STATISTICS_RESETS"})
    void whatKeepsVacuumAwayLeavesEveryDeadRow(Obstacle obstacle) {
        Course course = run(30 * DAY, server(0, List.of(Models.behind(obstacle, updated("t", 1e6, 10)))));

        assertThat(peak(course, 0)).isCloseTo(10 * 30 * DAY, withinPercentage(0.1));
        assertThat(course.behindAt[0]).isCloseTo(40_000, withinPercentage(1));
    }

    @Test
    void theLoadIsTheCostOfAPassOverWhatTheBudgetGivesInACycle() {
        // Of 1.2 GB, next to nothing is cached. Each heap page is read and dirtied twice, and each index page once.
        double heap = 1e7 * Models.ROW / 8192;
        double index = 1e7 * Models.ENTRY / 8192;
        double perSecond = (2 * heap + index) * (2 + 20) / (2e6 / 1000);
        ServerModel server = server(
                0, List.of(updated("t", 1e7, 1000)), "shared_buffers=1MB", "autovacuum_analyze_scale_factor=100");
        VacuumLoad load = run(1, server).loads[0];

        assertThat(load.sharedCost()).isCloseTo(perSecond, withinPercentage(5));
        assertThat(load.share()).isCloseTo(perSecond / 100_000, withinPercentage(10));
        assertThat(run(
                                1,
                                server(
                                        0,
                                        server.tables(),
                                        "shared_buffers=1MB",
                                        "autovacuum_analyze_scale_factor=100",
                                        "vacuum_cost_limit=400"))
                        .loads[0]
                        .share())
                .isCloseTo(load.share() / 2, withinPercentage(5));
    }

    @Test
    void aPageThatTheLoadKeepsDirtyCostsVacuumLittle() {
        List<TableModel> hot = List.of(updated("t", 100_000, 2000));

        assertThat(run(1, server(0, hot)).loads[0].sharedCost())
                .isLessThan(
                        run(1, server(0, hot, "shared_buffers=128kB")).loads[0].sharedCost() / 10);
    }

    @Test
    void workersShareTheBudgetSoThatMoreOfThemDoNotHelp() {
        List<TableModel> tables =
                IntStream.range(0, 6).mapToObj(i -> updated("t" + i, 1e6, 3000)).toList();
        String throttled = "autovacuum_vacuum_cost_limit=10";
        Course few = run(10 * DAY, server(0, tables, throttled));
        Course many = run(10 * DAY, server(0, tables, throttled, "autovacuum_max_workers=6"));
        Course faster = run(10 * DAY, server(0, tables, "autovacuum_vacuum_cost_limit=1000"));

        assertThat(few.loads[0].share()).isGreaterThan(2).isCloseTo(many.loads[0].share(), withinPercentage(1));
        assertThat(many.bytesAt(10 * DAY)).isGreaterThan(50 * many.bytes[0]);
        assertThat(faster.loads[0].share()).isLessThan(0.5);
        assertThat(faster.bytesAt(10 * DAY)).isLessThan(1.5 * faster.bytes[0]);
    }

    @Test
    void freezesOfLargeTablesTakeEveryWorkerFromAQueue() {
        List<TableModel> tables = List.of(
                updated("queue", 1000, 100), appended("a", 1e9, 0), appended("b", 1e9, 0), appended("c", 1e9, 0));
        Course course = run(30 * DAY, server(100, tables));
        Projection.Freeze freeze = course.freezes.list(0).stream()
                .filter(wave -> wave.tables() == 3)
                .findFirst()
                .orElseThrow();

        assertThat((double) freeze.seconds()).isCloseTo(2e8 / 100, withinPercentage(1));
        assertThat((double) freeze.readBytes()).isCloseTo(3e9 * Models.ROW, withinPercentage(1));
        assertThat(freeze.vacuumSeconds()).isCloseTo(3e9 * Models.ROW / 8192 * 21.5 / 100_000, withinPercentage(10));
        assertThat(peak(course, 0)).isCloseTo(100 * freeze.vacuumSeconds(), withinPercentage(15));
        assertThat(peak(run(30 * DAY, server(100, tables, "autovacuum_max_workers=4")), 0))
                .isLessThan(3 * 6000);
    }

    @Test
    void laterFreezesOfATableThatIsAppendedToReadOnlyWhatIsNew() {
        List<Projection.Freeze> freezes = run(30 * DAY, server(2000, List.of(appended("log", 1e6, 1000))))
                .freezes
                .list(0);

        assertThat(freezes).hasSizeBetween(26, 52);
        assertThat((double) freezes.get(20).readBytes()).isLessThan(2e8 / 2000 * 1000 * Models.ROW * 1.3);
    }

    @Test
    void idsRunOutOnlyWhereFreezingCannotKeepUp() {
        List<TableModel> tables = List.of(updated("t", 1e9, 100));
        String crawling = "autovacuum_vacuum_cost_delay=100ms";
        String least = "autovacuum_vacuum_cost_limit=5";

        assertThat(run(3650 * DAY, server(20_000, tables)).stoppedAt).isInfinite();
        assertThat(run(30 * DAY, server(20_000, tables, "autovacuum=off")).stoppedAt)
                .isInfinite();
        assertThat(run(30 * DAY, server(20_000, tables, crawling, least)).stoppedAt)
                .as("the failsafe")
                .isInfinite();
        assertThat(run(
                                30 * DAY,
                                server(
                                        20_000,
                                        tables,
                                        crawling,
                                        least,
                                        "server_version_num=130000",
                                        "vacuum_failsafe_age="))
                        .stoppedAt)
                .isCloseTo(0x1p31 / 20_000, withinPercentage(2));
        assertThat(run(30 * DAY, server(20_000, List.of(Models.behind(Obstacle.HORIZON, tables.get(0))))).stoppedAt)
                .isCloseTo(0x1p31 / 20_000, withinPercentage(2));
    }

    @Test
    void anyLoadGivesSizesThatNeverFallAndAreNoMoreThanWithoutVacuum() {
        for (int seed = 0; seed < 40; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            List<TableModel> tables = IntStream.range(0, random.nextInt(1, 8))
                    .mapToObj(i -> Models.random("t" + i, random))
                    .toList();
            double seconds = Math.pow(10, random.nextDouble(0, 8));
            Course course = run(
                    seconds,
                    server(
                            Math.pow(10, random.nextDouble(0, 4.5)),
                            tables,
                            "autovacuum_naptime=" + random.nextInt(1, 300),
                            "autovacuum_max_workers=" + random.nextInt(1, 6),
                            "autovacuum_vacuum_cost_limit=" + (int) Math.pow(10, random.nextDouble(0, 4))));
            double written = tables.stream()
                    .mapToDouble(table ->
                            (table.writes().inserts() + table.writes().updates()) * (Models.ROW + Models.ENTRY))
                    .sum();

            assertThat(course.bytes).as("seed %s", seed).isSorted();
            assertThat(course.bytesAt(seconds) - course.bytes[0])
                    .as("seed %s", seed)
                    .isBetween(0.0, 1.001 * written * seconds + 1);
            assertThat(course.loads).as("seed %s", seed).allMatch(load -> Double.isFinite(load.share()));
        }
    }
}
