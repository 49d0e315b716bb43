package io.pgsoak.diagnosis.detect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pgsoak.diagnosis.Engine;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.Tick;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator orders, and what an outage leaves behind, are no faults of throughput. */
class CommandsAndOutagesTest {
    @TempDir
    Path directory;

    @Test
    void aLowerRateIsNoFallAndBeginsTheVerdictAnew() {
        try (Simulation run = new Simulation(directory, "workload.duration=forever", "alerts.window=1m")) {
            run.run(
                            1800,
                            second -> 1000,
                            second -> List.of(new Reading(Metric.CHECKPOINTS.of("timed"), Math.floorDiv(second, 300))))
                    .command(new OperatorCommand.Rate(300.0))
                    .run(200, second -> 300);
            run.restartAfter(5)
                    .run(200, second -> 300)
                    .command(new OperatorCommand.Rate(null))
                    .run(300, second -> 600);

            assertThat(run.alerts()).isEmpty();
            assertThat(run.summary().verdictReason()).contains("The last rate was held for only");
            assertThat(run.restartAfter(5).run(400, second -> 200).alerts())
                    .as("a fall at the new rate still shows")
                    .extracting(Alert::name)
                    .containsExactly(AlertName.THROUGHPUT_SHIFT);
        }
    }

    @Test
    void aServerThatWasDownIsNotSaidToHaveAnsweredWhileItsClientsComeBack() {
        Engine engine = new Engine(Configs.of("workload.duration=forever"));
        List<String> said = new ArrayList<>();
        for (int second = 0; second < 60; second++) {
            Instant now = Simulation.START.plusSeconds(second);
            Tick cutOff = new Tick.Driven(
                    now,
                    List.of(),
                    Latency.NONE,
                    0,
                    Duration.ZERO,
                    new Tick.Clients(0, 4, 0),
                    "'Connection refused'",
                    null);
            Sample connection = new Sample(
                    "pulse", now, List.of(new Reading(Metric.TARGET_UP.of(), second >= 20 && second < 30 ? 0 : 1)));
            engine.advance(List.of(connection, second >= 20 && second < 34 ? cutOff : Simulation.tick(now, 100, 1000)))
                    .alerts()
                    .forEach(change -> said.add(change.alert().diagnosis().evidence()));
        }
        assertThat(said).isNotEmpty().allMatch(evidence -> evidence.contains("has failed every probe"));
    }

    @Test
    void aRateThatIsNotMetIsJudgedByTheNewOne() {
        try (Simulation run =
                new Simulation(directory, "workload.duration=forever", "workload.rate=100", "alerts.window=1m")) {
            run.run(120, second -> 100).command(new OperatorCommand.Rate(500.0)).run(120, second -> 300);
            assertThat(run.alerts())
                    .singleElement()
                    .extracting(alert -> alert.diagnosis().evidence())
                    .asString()
                    .contains("300 of 500");
            assertThat(run.command(new OperatorCommand.Rate(250.0))
                            .run(120, second -> 250)
                            .alerts())
                    .noneMatch(Alert::isFiring);
        }
    }

    @Test
    void aLongOutageIsOneProblemWithItsLengthAndItsRecovery() {
        try (Simulation run = new Simulation(
                directory,
                "workload.duration=forever",
                "workload.rate=100",
                "alerts.window=2m",
                "sampling.interval=1s")) {
            Simulation.Server down = second -> List.of(new Reading(Metric.TARGET_UP.of(), 0));
            run.run(300, second -> 100)
                    .run(200, second -> 0, down)
                    .run(20, second -> 40)
                    .run(400, second -> 100);

            assertThat(run.alerts()).extracting(Alert::name).containsExactly(AlertName.TARGET_DOWN);
            assertThat(run.summary().outages())
                    .extracting(Summary.Outage::kind, Summary.Outage::seconds, Summary.Outage::recoverySeconds)
                    .containsExactly(tuple("down", 200L, 220L));

            run.run(10, second -> 0, down).restartAfter(30).run(5, second -> 100);
            assertThat(run.summary().outages()).as("one that pgsoak died in").hasSize(2);
        }
    }
}
