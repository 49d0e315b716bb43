package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pgsoak.diagnosis.stats.Scalability;
import io.pgsoak.experiment.ExperimentReport;
import io.pgsoak.experiment.ExperimentTables;
import io.pgsoak.experiment.PlannedRun;
import io.pgsoak.model.Event;
import io.pgsoak.testing.Experiments;
import io.pgsoak.testing.Simulation;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

/** The reports of simulated experiments. */
class ExperimentPageTest extends BrowserCase {
    @Test
    void aSweepHasItsCurvesItsKneeAndItsLaw() throws Exception {
        Scalability truth = new Scalability(1000, 0.1, 0.001, 1, null);
        ExperimentReport findings = simulate(
                "{kind: sweep, sweep: {workload.clients: [1, 4, 16, 32, 200]}}",
                step -> truth.tpsAt(step.config().load().clients()));

        openFile(ExperimentTables.html(findings));

        browser.awaitText("#charts", "Scalability law").photograph("experiment-sweep");
        assertThat(findings.sweep().knee()).isEqualTo("16");
        assertThat(findings.sweep().scalability().peakClients()).isCloseTo(30, within(1.0));
        assertThat(browser.text("#experiment")).contains(findings.conclusion());
        assertThat(browser.count("#charts svg[role=img]")).isEqualTo(2);
    }

    @Test
    void aMatrixShowsItsCellsAgainstTheBaseAndTheirNamesAsText() throws Exception {
        ExperimentReport findings = simulate(
                "{kind: matrix, repeats: 2, cells: {stock: {}, '<img src=x>': {workload.clients: 8}}}",
                step -> 500.0 * step.config().load().clients() + 20 * step.repeat());

        openFile(ExperimentTables.html(findings));

        browser.awaitText("#charts", "against the base").photograph("experiment-matrix");
        assertThat(browser.text("main")).contains("<img src=x>");
        assertThat(browser.count("img")).isZero();
        assertThat(browser.text("main"))
                .containsOnlyOnce(findings.conclusion())
                .containsSubsequence("Verdicts", "What differs", "Measures", "against the base", "Setup");
    }

    @Test
    void aSweepAtAFixedRateShowsLatencyAndStandsAlone() throws Exception {
        ExperimentReport findings = Experiments.simulate(
                directory,
                Experiments.of(
                        "{workload: {duration: 60s, rate: 100}, experiment: {kind: sweep, sweep: {workload.clients: [1, 3]}}}"),
                (step, run) -> run.event(
                                Event.of(Event.Kind.SCHEDULED, Simulation.START, "line 1", "The fault begins."))
                        .play(
                                60,
                                (at, second) -> Simulation.tick(
                                        at, 100, 2000L * step.config().load().clients()),
                                second -> List.of()));

        openFile(ExperimentTables.html(findings));

        browser.awaitText("#charts", "Latency").photograph("experiment-fixed-rate");
        assertThat(browser.text("#charts")).doesNotContain("Throughput");
        assertThat(browser.text("#experiment")).contains("3 times that at 3").doesNotContain("Throughput");
        String withoutScript = (String) browser.script("return document.querySelector('noscript').textContent");
        assertThat(List.of(browser.text("main"), withoutScript))
                .allSatisfy(text -> assertThat(text)
                        .contains("Verdict", "The fault begins.", "pgsoak version", "18.0", "workload.rate", "1 / 3"));
    }

    private ExperimentReport simulate(String group, ToDoubleFunction<PlannedRun> tps) {
        Random noise = new Random(1);
        return Experiments.simulate(
                directory,
                Experiments.of("{workload: {duration: 60s}, experiment: " + group + "}"),
                (step, run) ->
                        run.run(60, second -> (int) (tps.applyAsDouble(step) * (1 + 0.01 * noise.nextGaussian()))));
    }
}
