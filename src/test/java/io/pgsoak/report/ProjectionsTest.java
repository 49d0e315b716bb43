package io.pgsoak.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgsoak.diagnosis.projection.KeptProjections;
import io.pgsoak.diagnosis.projection.Projection;
import io.pgsoak.diagnosis.projection.ProjectionScore;
import io.pgsoak.diagnosis.projection.WhatIf;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.text.ProjectionText;
import io.pgsoak.report.text.SummaryText;
import io.pgsoak.testing.SimulatedShop;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Projections of runs that have gone through the engine and the store. */
class ProjectionsTest {
    private static final Duration MONTH = Duration.ofDays(30);
    private static final double EVENTS_A_MONTH = SimulatedShop.EVENT_BYTES_PER_SECOND * 30 * 86_400;

    @TempDir
    Path directory;

    private static Projection project(Simulation run, String... changes) {
        WhatIf whatIf = new WhatIf();
        List.of(changes).forEach(whatIf::set);
        return run.read(history -> Projections.of(history, MONTH, null, whatIf));
    }

    private static Projection.Relation relation(Projection projection, String name) {
        return projection.relations().stream()
                .filter(relation -> relation.name().equals("shop." + name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aLogGrowsAndATableThatIsVacuumedLevelsOffThoughItIsStillGrowing() {
        try (Simulation run = new SimulatedShop().run(directory, 600)) {
            Projection projection = project(run);

            assertThat((double) relation(projection, "events").bytes()).isCloseTo(EVENTS_A_MONTH, withinPercentage(2));
            assertThat(relation(projection, "events").levelsOff()).isFalse();
            Projection.Relation accounts = relation(projection, "accounts");
            assertThat((double) accounts.bytes()).isCloseTo(1.2 * SimulatedShop.ACCOUNTS_BYTES, withinPercentage(2));
            assertThat(accounts.levelsOff()).isTrue();
            assertThat(projection.firstFailure()).isNull();
            assertThat(projection.headline()).startsWith("Nothing gives way within 30d. Autovacuum needs ");
            assertThat(ProjectionText.render("latest", projection).replaceAll("\\s+", " "))
                    .contains("No vacuum of shop.events was measured", "The size of the disk is not known");
            assertThat(run.summary().projection().bytes()).isEqualTo(projection.bytes());
        }
    }

    @Test
    void whatIfsChangeTheLoadTheDiskTheMemoryAndTheSettings() {
        try (Simulation run = new SimulatedShop().run(directory, 600)) {
            assertThat((double)
                            relation(project(run, "workload.rate=2x"), "events").bytes())
                    .isCloseTo(2 * EVENTS_A_MONTH, withinPercentage(2));
            assertThat(project(run, "workload.rate=" + SimulatedShop.TPS / 2).rate())
                    .isEqualTo(0.5);

            Projection.Failure full = project(run, "target.diskCapacity=20GB").firstFailure();
            assertThat(full.what()).isEqualTo("disk_filling");
            assertThat((double) full.seconds())
                    .isCloseTo(
                            (20 * 0x1p30 - 1.2 * SimulatedShop.ACCOUNTS_BYTES) / SimulatedShop.EVENT_BYTES_PER_SECOND,
                            withinPercentage(2));
            assertThat(full.seconds()).isBetween(full.earliestSeconds(), full.latestSeconds());

            assertThat(project(run, "target.managed.memory=220MB")
                            .firstFailure()
                            .what())
                    .isEqualTo("cache_outgrown");
            assertThat(project(run, "target.managed.memory=1GB").firstFailure())
                    .as("what is only appended to is not in the working set")
                    .isNull();

            Projection off = project(run, "accounts:autovacuum_enabled=off");
            assertThat(off.firstFailure().text()).contains("Dead rows pile up in shop.accounts", "autovacuum is off");

            Projection throttled = project(
                    run, "target.managed.settings.autovacuum_vacuum_cost_limit=1", "autovacuum_vacuum_cost_delay=100");
            assertThat(throttled.firstFailure().what()).isEqualTo("vacuum_behind");
            assertThat(throttled.vacuumLoad().now()).isGreaterThan(1);
        }
    }

    @Test
    void aProblemOfTheRunHasGivenWayUntilAChangeCuresIt() {
        SimulatedShop shop = new SimulatedShop();
        shop.autovacuum = false;
        shop.updatesPerSecond = 2000;
        try (Simulation run = shop.run(directory, 1800, "alerts.window=2m")) {
            Projection projection = project(run);

            assertThat(projection.firstFailure().what()).isEqualTo("vacuum_behind");
            assertThat(projection.firstFailure().seconds()).isLessThan(1800);
            assertThat(relation(projection, "accounts").levelsOff()).isFalse();
            assertThat(project(run, "autovacuum_naptime=10s").firstFailure()).isNotNull();
            assertThat(project(run, "autovacuum=on").firstFailure()).isNull();
        }
    }

    @Test
    void aRunKeepsOneProjectionAcrossARestartAndScoresIt() {
        SimulatedShop shop = new SimulatedShop();
        try (Simulation run = shop.run(directory, 600, "workload.duration=2h")) {
            assertThat(run.summary().projectionScore()).isNull();
            run.run(300, second -> SimulatedShop.TPS, shop)
                    .restartAfter(60)
                    .run(6300, second -> SimulatedShop.TPS, shop);
            Summary summary = run.summary();
            ProjectionScore score = summary.projectionScore();

            assertThat(run.<List<Event>>read(KeptProjections::of)).hasSize(1);
            assertThat(score.fromSeconds()).isEqualTo(720);
            assertThat(score.actualBytes()).isEqualTo(summary.space().endBytes());
            assertThat(score.error()).isBetween(-0.02, 0.02);
            assertThat(score.lineError()).isGreaterThan(0.15);
            assertThat(score.inRange()).isTrue();
            assertThat(SummaryText.render(summary)).contains("The projection from the first 12m was");
            assertThat(SummaryCodec.decode(SummaryCodec.encode(summary))).isEqualTo(summary);

            Projection again = run.read(
                    history -> Projections.of(history, Duration.ofHours(2), Duration.ofMinutes(12), new WhatIf()));
            assertThat(again.bytes()).isCloseTo(score.bytes(), withinPercentage(0.5));
            assertThatThrownBy(
                            () -> run.read(history -> Projections.of(history, Duration.ofHours(1), null, new WhatIf())))
                    .hasMessageContaining("has already had 2h of load");
        }
    }

    @Test
    void aScoreOwnsUpToAMiss() {
        SimulatedShop shop = new SimulatedShop();
        try (Simulation run = shop.run(directory, 600, "workload.duration=1h")) {
            shop.autovacuum = false;
            shop.updatesPerSecond *= 5;
            ProjectionScore score =
                    run.run(3000, second -> SimulatedShop.TPS, shop).summary().projectionScore();

            assertThat(score.error()).isLessThan(-0.3);
            assertThat(score.text()).contains("% low", "outside its range");
        }
    }

    @Test
    void tablesWithoutSeriesGrowThoughTheyTakeTurnsAtHavingSome() {
        Simulation.Server many = second -> {
            double rows = 100_000 + 500.0 * second;
            double named = second / 30 % 2 == 0 ? 0.1 : 0.4;
            String name = "shop.t" + second / 30 % 2;
            return List.of(
                    new Reading(Metric.DATABASE_SIZE_BYTES.of(), 100 * rows),
                    new Reading(Metric.TABLES_WATCHED.of(), 100),
                    new Reading(Metric.ROWS_INSERTED.of(Metric.OTHERS), rows),
                    new Reading(Metric.LIVE_ROWS.of(Metric.OTHERS), (1 - named) * rows),
                    new Reading(Metric.RELATION_SIZE_BYTES.of(Metric.OTHERS, "table"), (1 - named) * 100 * rows),
                    new Reading(Metric.LIVE_ROWS.of(name), named * rows),
                    new Reading(Metric.RELATION_SIZE_BYTES.of(name, "table"), named * 100 * rows));
        };
        try (Simulation run = new Simulation(directory, "workload.duration=forever").run(360, second -> 10, many)) {
            assertThat((double) project(run).bytes()).isBetween(0.9 * 50_000 * 30 * 86_400, 1.5 * 50_000 * 30 * 86_400);
        }
    }

    @Test
    void aHeapThatPruningOnlySlowsGoesOnGrowing() {
        SimulatedShop shop = new SimulatedShop();
        shop.autovacuum = false;
        shop.updatesPerSecond = 20_000;
        shop.prunedShare = 0.4;
        try (Simulation run = shop.run(directory, 600)) {
            assertThat((double) relation(project(run), "accounts").bytes())
                    .isCloseTo(0.6 * 20_000 * 200 * 30 * 86_400, withinPercentage(2));
        }
    }

    @Test
    void aRunOfSecondsGivesNoBasis() {
        try (Simulation run = new SimulatedShop().run(directory, 10)) {
            assertThat(run.summary().projection()).isNull();
            assertThatThrownBy(() -> project(run)).hasMessageContaining("no basis");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "autovacuum_vacuum_cost_limt=5 | The nearest that it knows is autovacuum_vacuum_cost_limit",
                "workload.clients=8 | run the load with it",
                "autovacuum_vacuum_cost_limit=20000 | -1, or from 0 to 10,000",
                "autovacuum_naptime=5GB | from 1s to",
                "autovacuum=perhaps | on or off",
                "autovacuum_enabled=off | write TABLE:autovacuum_enabled=VALUE",
                "accounts:autovacuum_naptime=1s | leave out the table",
                "acounts:autovacuum_enabled=off | Did you mean shop.accounts?",
                "target.diskCapacity=500 | such as 500GB",
                "workload.rate=0x | from 0.001x",
                "autovacuum_vacuum_max_threshold=5 | instead",
                "fsync | SETTING=VALUE"
            })
    void aChangeThatItCannotTakeIsRefusedWithTheCause(String change, String hint) {
        try (Simulation run = new SimulatedShop().run(directory, 30)) {
            assertThatThrownBy(() -> project(run, change)).isInstanceOfSatisfying(SoakException.class, error -> {
                assertThat(error.kind()).isEqualTo(SoakException.Kind.BAD_INPUT);
                assertThat(error.hint()).contains(hint);
            });
        }
    }
}
