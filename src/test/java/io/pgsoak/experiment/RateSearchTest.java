package io.pgsoak.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.diagnosis.verdict.VerdictIssue;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.testing.Experiments;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each trial is a simulated run through the real engine and store. */
class RateSearchTest {
    private static final int PEAK = 4000;

    @TempDir
    Path directory;

    @Test
    void itFindsTheRateAboveWhichBloatKeepsGrowing() {
        ExperimentReport findings = search(300, Integer.MAX_VALUE);
        SustainableRate rate = findings.search();
        assertThat(rate.peakTps()).isEqualTo(PEAK);
        assertThat(rate.sustainableTps()).isBetween(270.0, 305.0);
        assertThat(rate.brokeAtTps()).isBetween(300.0, rate.sustainableTps() * 1.1);
        assertThat(rate.gaveWay().part()).isEqualTo(VerdictIssue.Part.BLOAT);
        assertThat(findings.warnings()).anyMatch(warning -> warning.contains("too short for a verdict"));
        assertThat(findings.state()).isEqualTo(ExperimentReport.State.FINISHED);
        assertThat(findings.hasBadAnswer()).isFalse();
        assertThat(findings.steps()).anyMatch(step -> step.verdict() == Verdict.Answer.INCONCLUSIVE);
        assertThat(ExperimentText.render(findings))
                .as("a trial that held is not called inconclusive")
                .doesNotContain("inconclusive");
    }

    @Test
    void aServerThatSlowsDownAfterThePeakGivesWayInThroughput() {
        SustainableRate rate = search(Integer.MAX_VALUE, 2500).search();
        assertThat(rate.sustainableTps()).isBetween(2270.0, 2650.0);
        assertThat(rate.gaveWay().part()).isEqualTo(VerdictIssue.Part.THROUGHPUT);
    }

    @Test
    void aHealthyServerHoldsNearlyItsPeak() {
        SustainableRate rate = search(Integer.MAX_VALUE, Integer.MAX_VALUE).search();
        assertThat(rate.sustainableTps()).isBetween(PEAK / 1.1, (double) PEAK);
        assertThat(rate.gaveWay()).isNull();
    }

    @Test
    void findingNoRateIsABadAnswer() {
        ExperimentReport findings = search(-100, Integer.MAX_VALUE, "experiment.search.trials=2");
        assertThat(findings.search().trials())
                .extracting(SustainableRate.Attempt::rateTps)
                .containsExactly(2000.0, 500.0);
        assertThat(findings.hasBadAnswer()).isTrue();
    }

    /** Each transaction above what is cleaned leaves 100 kB behind, and a trial does no more than its most. */
    private ExperimentReport search(int cleaned, int most, String... assignments) {
        Experiment experiment = Experiments.of(
                "{experiment: {kind: search, search: {peakDuration: 5s}}, workload: {duration: 90s}}", assignments);
        return Experiments.simulate(directory, experiment, (step, run) -> {
            Double rate = step.config().load().rate();
            int tps = rate == null ? PEAK : Math.min(most, rate.intValue());
            run.run(
                    (int) step.length().orElseThrow().toSeconds(),
                    second -> tps,
                    second -> List.of(new Reading(
                            Metric.DATABASE_SIZE_BYTES.of(),
                            1e8 + 1e5 * second * Math.max(0, (double) tps - cleaned))));
        });
    }
}
