package io.pgsoak.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.model.SoakException;
import io.pgsoak.testing.Experiments;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExperimentTest {
    @Test
    void cellsAreCombinedWithTheListsAndTakeTurnsInBothDirections() {
        Experiment experiment = Experiments.of("""
                experiment:
                  kind: matrix
                  repeats: 2
                  cells:
                    "17.2":
                    tuned: {target: {managed: {settings: {auto_explain.log_analyze: on}}}}
                  matrix:
                    workload.clients: [1, 8]
                workload: {duration: 90s}
                """);
        List<PlannedRun> steps = experiment.plan().outline();
        assertThat(steps)
                .extracting(step -> step.variant().label() + " #" + step.repeat())
                .containsExactly(
                        "17.2, clients=1 #1",
                        "17.2, clients=8 #1",
                        "tuned, clients=1 #1",
                        "tuned, clients=8 #1",
                        "tuned, clients=8 #2",
                        "tuned, clients=1 #2",
                        "17.2, clients=8 #2",
                        "17.2, clients=1 #2");
        assertThat(steps.get(3).config().target().settings()).isEqualTo(Map.of("auto_explain.log_analyze", "on"));
        assertThat(steps.get(3).config().load().clients()).isEqualTo(8);
        assertThat(steps)
                .allMatch(step -> step.start() == PlannedRun.Start.FRESH)
                .extracting(PlannedRun::fingerprint)
                .doesNotHaveDuplicates();
        assertThat(experiment.describeLength()).isEqualTo("8 steps, with 12m of load");
    }

    @Test
    void repeatsKeepTheDataAndCompactItOnce() {
        Experiment experiment =
                Experiments.of("experiment: {kind: repeats, vacuumFull: true}", "workload.transactions=6000");
        assertThat(experiment.plan().outline())
                .extracting(PlannedRun::start)
                .containsExactly(PlannedRun.Start.COMPACTED, PlannedRun.Start.SAME, PlannedRun.Start.SAME);
        assertThat(experiment.describeLength()).isEqualTo("3 steps, which will last as long as the server makes them");
        assertThat(Experiments.of("experiment: {kind: repeats}", "workload.transactions=6000", "workload.rate=100")
                        .describeLength())
                .isEqualTo("3 steps, with 3m of load");
    }

    @Test
    void everyPointOfASweepHasTheSameServer() {
        List<PlannedRun> steps = Experiments.of(
                        "experiment: {kind: sweep, reconnect: true}", "experiment.sweep.workload.clients=[1, 5000]")
                .plan()
                .outline();
        assertThat(steps)
                .extracting(step -> step.config().load().connectionLifetime())
                .containsExactly(null, Duration.ZERO, null, Duration.ZERO);
        assertThat(steps)
                .extracting(step -> step.config().target().settings().get("max_connections"))
                .containsOnly("6275");
    }

    @Test
    void anEditKeepsTheStepsThatItDoesNotTouch() {
        String yaml = "experiment: {kind: sweep, sweep: {workload.rate: [10, %d]}}";
        List<PlannedRun> before = Experiments.of(yaml.formatted(20)).plan().outline();
        List<PlannedRun> after = Experiments.of(yaml.formatted(30)).plan().outline();
        assertThat(after.get(0).fingerprint()).isEqualTo(before.get(0).fingerprint());
        assertThat(after.get(1).fingerprint()).isNotEqualTo(before.get(1).fingerprint());
        assertThat(Experiments.of(yaml.formatted(20), "workload.duration=1h")
                        .plan()
                        .outline()
                        .get(0)
                        .fingerprint())
                .isNotEqualTo(before.get(0).fingerprint());
    }

    /** The values are those that release 0.1.0 stored. With others, an unfinished experiment would redo its steps. */
    @Test
    void aStepKeepsItsFingerprintAcrossReleases() {
        assertThat(Experiments.of("""
                workload: {type: pgbench, scale: 1, duration: 1s, rate: 10}
                experiment: {kind: repeats, repeats: 2}
                """).plan().outline())
                .extracting(PlannedRun::fingerprint)
                .containsExactly("8b09195e79e0278d", "197f8e40dd2b4762");
    }

    @Test
    void aPasswordReachesItsStepAndNoLabel() {
        List<PlannedRun> steps = Experiments.of("""
                experiment:
                  kind: matrix
                  matrix:
                    target.url: ["postgres://a:${SECRET}@h/d", "postgres://a:$${SECRET}@h/d"]
                """).plan().outline();
        assertThat(steps.get(0).config().target().url().password()).isEqualTo("hunter2");
        assertThat(steps.get(1).config().target().url().password()).isEqualTo("${SECRET}");
        assertThat(steps.subList(0, 2))
                .extracting(step -> step.variant().label() + step.variant().keys())
                .doesNotHaveDuplicates()
                .noneMatch(text -> text.contains("hunter2") || text.contains("SECRET"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {}                                                                 | does not say what kind
            {kind: schedule}                                                   | there is no schedule
            {kind: sweep}                                                      | must have one key, not 0
            {kind: sweep, sweep: {workload.clients: 4}}                        | must have a list
            {kind: sweep, sweep: {workload.clients: [4, 4]}}                   | has a value twice
            {kind: sweep, sweep: {workload.clients: [4, 0]}}                   | In 'clients=0': workload.clients cannot be
            {kind: sweep, sweep: {workload.client: [4, 8]}}                    | Unknown key 'workload.client'
            {kind: matrix, matrix: {max_wal_size: [1GB, 2GB]}}                 | cannot vary 'max_wal_size'
            {kind: matrix, cells: {a: {dataDir: x}, b: {}}}                    | cannot vary 'dataDir'
            {kind: matrix, cells: {a: {}}}                                     | at least two cells
            {kind: matrix, cells: {a: {}, b: {workload.duration: forever}}}    | lasts forever
            {kind: matrix, cells: {a: {}, b: {}}, repeats: 501}                | at most 1,000 steps
            {kind: matrix, cells: {a: {}, b: {}}, vacuumFull: true}            | experiment.vacuumFull cannot be
            {kind: repeats, sweep: {workload.clients: [1, 2]}}                 | is for a sweep
            {kind: search, search: {precision: 0}}                             | experiment.search.precision cannot be
            {kind: search}⏎workload: {thinkTime: 1}                            | set their own
            {kind: sweep, sweep: {workload.scale: [1, 2]}}                     | changes nothing in tpcc
            {kind: sweep, data: same, sweep: {workload.warehouses: [1, 2]}}    | are to share their data
            {kind: sweep, data: same, sweep: {target.managed.version: [13, 18]}} | are to share their data
            """)
    void aMistakeIsNamed(String group, String problem) {
        assertThatThrownBy(() -> Preflight.checkWorkloads(Experiments.of("experiment: " + group.replace('⏎', '\n'))))
                .isInstanceOf(SoakException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void aHugeMatrixIsRefusedBeforeItIsBuilt() {
        String values = IntStream.rangeClosed(1, 150).boxed().toList().toString();
        assertThatThrownBy(() -> Experiments.of("experiment: {kind: matrix, matrix: {workload.clients: " + values
                        + ", workload.rate: " + values + "}}"))
                .hasMessageContaining("at most 200 cells");
    }
}
