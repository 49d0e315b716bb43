package io.pgsoak.report.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.diagnosis.stats.Estimate;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Json;
import io.pgsoak.report.compare.Comparison.Difference;
import io.pgsoak.report.compare.Comparison.Finding;
import io.pgsoak.report.compare.Comparison.Value;
import io.pgsoak.report.text.Axis;
import io.pgsoak.report.text.ComparisonText;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompareTest {
    @TempDir
    static Path directory;

    private static ComparedRun fast;
    private static ComparedRun slow;
    private static int copies;

    @BeforeAll
    static void record() throws IOException {
        fast = recorded("fast", 1000, 2000);
        slow = recorded("slow", 800, 3000);
    }

    @Test
    void twoStoredRunsAreComparedInEveryMeasure() {
        Comparison comparison = compare(List.of(fast), List.of(slow), "5%");

        Value throughput = value(comparison, ComparedMeasure.THROUGHPUT);
        assertThat(throughput.change()).isCloseTo(-0.2, within(0.02));
        assertThat(-0.2).isBetween(throughput.changeLow(), throughput.changeHigh());
        assertThat(800.0).isBetween(throughput.low(), throughput.high());
        assertThat(throughput.finding()).isEqualTo(Finding.WORSE);
        assertThat(value(comparison, ComparedMeasure.WAL).change()).isCloseTo(0.5, within(0.05));
        assertThat(value(comparison, ComparedMeasure.WAL).finding()).isEqualTo(Finding.WORSE);
        assertThat(List.of(
                        ComparedMeasure.VARIATION,
                        ComparedMeasure.P50,
                        ComparedMeasure.P99,
                        ComparedMeasure.BLOAT,
                        ComparedMeasure.CPU))
                .extracting(measure -> value(comparison, measure).finding())
                .containsOnly(Finding.NO_DETECTABLE_DIFFERENCE);
        assertThat(comparison.regression()).isTrue();
        assertThat(comparison.conclusion()).contains("lower throughput", "worse in WAL", "past its limit of 5%");
        assertThat(comparison.warnings()).singleElement().asString().startsWith("One run a side cannot show the noise");
        assertThat(comparison.differences()).isEmpty();
    }

    @Test
    void theJsonHasItsNames() {
        JsonNode json = Json.read(Json.write(compare(List.of(fast), List.of(slow))));

        assertThat(json.fieldNames())
                .toIterable()
                .containsExactly(
                        "conclusion",
                        "regression",
                        "method",
                        "methodText",
                        "warnings",
                        "sides",
                        "measures",
                        "differences",
                        "setup",
                        "curves");
        assertThat(json.at("/measures/0/values/1").fieldNames())
                .toIterable()
                .contains("value", "low", "high", "change", "changeLow", "changeHigh", "finding");
        assertThat(json.at("/measures").findValuesAsText("unit"))
                .containsExactly("tps", "ratio", "ms", "ms", "bytes", "microseconds", "bytes");
        assertThat(json.at("/measures/0/values/0/finding").asText()).isEqualTo("base");
        assertThat(json.at("/curves/1/walBytesPerSecond/50").asDouble()).isCloseTo(2.4e6, within(3e5));
    }

    @Test
    void aCurveCutsOutGapsAndOutlastsItsSeconds() throws IOException {
        try (Simulation run = new Simulation(
                Files.createDirectory(directory.resolve("gap")), "store.keepSeconds=1m", "alerts.window=10m")) {
            run.run(700, second -> 10).restartAfter(5000).run(600, second -> 30);
            ComparedRun whole = run.read(ComparedRun::of);
            run.finish(new Consistency(List.of()));
            ComparedRun expired = run.expire(Duration.ofDays(1)).read(ComparedRun::of);

            for (OverlayCurves curve : List.of(whole.curve(), expired.curve())) {
                assertThat(curve.seconds()).hasSizeBetween(20, 600).endsWith(1300.0);
                assertThat(curve.transactions()).endsWith(25_000L);
                assertThat(curve.tps()).allMatch(tps -> tps >= 10 && tps <= 30);
            }
            assertThat(expired.curve().seconds())
                    .hasSizeLessThan(whole.curve().seconds().size());
            assertThat(compare(List.of(fast), List.of(whole)).warnings())
                    .anyMatch(text -> text.contains("did not end yet"))
                    .anyMatch(text -> text.contains("a pause or a gap"))
                    .anyMatch(text -> text.contains("not comparable in length, from 2m to 21m40s"));
        }
    }

    /** The bounds are those of Student's test on the logarithms, with t = 2.776 for four degrees of freedom. */
    @Test
    void groupsAreJudgedByTheSpreadOfTheirRepeats() {
        Comparison comparison = compare(group(1000, 1030, 980), group(850, 870, 820));

        Value throughput = value(comparison, ComparedMeasure.THROUGHPUT);
        assertThat(throughput.changeLow()).isCloseTo(-0.2073, within(1e-4));
        assertThat(throughput.changeHigh()).isCloseTo(-0.1019, within(1e-4));
        assertThat(comparison.regression()).as("without a limit").isFalse();
        assertThat(comparison.warnings()).isEmpty();
    }

    @Test
    void noDifferenceComesWithWhatCouldHaveHidden() {
        Comparison comparison = compare(group(1000, 1100, 900), group(930, 1000, 860), "5%");

        assertThat(comparison.conclusion())
                .matches("There is no detectable difference from a, though the throughput of b could differ by"
                        + " -\\d+% to \\+\\d+% unseen\\.");
        assertThat(comparison.regression()).isFalse();
        assertThat(comparison.warnings()).singleElement().asString().contains("not ruled out");
    }

    @ParameterizedTest
    @CsvSource({
        "19%, true",
        "25%, false",
        "wal=40%, true",
        "wal=60%, false",
        "cpu=0%, false",
        "1% throughput=30%, false"
    })
    void aLimitCoversThroughputOrTheMeasureThatItNames(String limits, boolean regression) {
        assertThat(compare(List.of(fast), List.of(slow), limits.split(" ")).regression())
                .isEqualTo(regression);
    }

    @Test
    void atAFixedRateLatencyIsJudged() {
        Consumer<ObjectNode> fixed = manifest -> workload(manifest).put("rate", 200);
        Comparison comparison = compare(
                List.of(copy(Map.of("p99", new Estimate(10, new Estimate.Noise(0.2, 9))), fixed)),
                List.of(copy(Map.of("p99", new Estimate(15, new Estimate.Noise(0.2, 9))), fixed)),
                "10%");

        assertThat(comparison.conclusion()).startsWith("Against a, b has 50% higher latency p99");
        assertThat(comparison.regression()).isTrue();
        assertThat(value(comparison, ComparedMeasure.THROUGHPUT))
                .extracting(Value::finding, Value::findingText)
                .containsExactly(Finding.NOT_JUDGED, "set by the rate");
    }

    @Test
    void twoRatesThatAreMetMakeNoWinnerInThroughput() {
        Comparison comparison = compare(List.of(atRate(100, 100, 10)), List.of(atRate(200, 200, 30)), "10%");

        assertThat(comparison.conclusion())
                .startsWith("Against a, b has 200% higher latency p99")
                .doesNotContain("throughput");
        assertThat(comparison.regression()).isTrue();
    }

    @Test
    void aRateThatIsMissedIsALossOfThroughput() {
        Comparison comparison = compare(List.of(atRate(200, 200, 10)), List.of(atRate(200, 150, 10)), "10%");

        assertThat(value(comparison, ComparedMeasure.THROUGHPUT).regression()).isTrue();
        assertThat(comparison.warnings()).anyMatch(text -> text.endsWith("averaged less than the fixed rate."));
    }

    @Test
    void anUnsustainableSideIsNamedInTheConclusion() throws IOException {
        try (Simulation run = new Simulation(Files.createDirectory(directory.resolve("limit")), "limits.minTps=5000")) {
            run.run(120, second -> 1000).finish(new Consistency(List.of()));

            assertThat(compare(List.of(fast), List.of(run.read(ComparedRun::of)))
                            .conclusion())
                    .endsWith("There is an unsustainable run in b.");
        }
    }

    @Test
    void aWideIntervalSaysOnlyWhatIsSure() {
        Comparison unsure = compare(group(100, 1000), group(150, 900), "5%");
        Comparison sure = compare(group(100, 300, 200), group(9000, 40_000, 3000));

        assertThat(unsure.conclusion()).startsWith("There are too few runs to tell whether b differs from a");
        assertThat(ComparisonText.render(unsure, Axis.TIME))
                .containsPattern("b +367 tps +\\+16% +too few runs to tell\n")
                .doesNotContain("1/", "1,000x");
        assertThat(value(sure, ComparedMeasure.THROUGHPUT).intervalText()).matches("\\+\\d+% or more");
    }

    @Test
    void theLabelThatAllRunsOfASideShareNamesIt() {
        Map<String, ComparedRun> known = Map.of("a", labelled("old"), "b", labelled("old"), "c", labelled("new"));
        List<String> arguments = List.of("a,b", "c", "mine=c", "a,c");

        assertThat(ComparisonGroups.sides(arguments, name -> Optional.of(known.get(name))))
                .extracting(Side::label)
                .containsExactly("old", "new", "mine", known.get("a").id() + "+1");
        assertThat(ComparisonGroups.sides(arguments, name -> Optional.of(known.get(name)), false))
                .extracting(Side::label)
                .contains("mine")
                .doesNotContain("old", "new");
    }

    @Test
    void zerosAndUnknownsAreNoNumbers() {
        Estimate.Noise none = new Estimate.Noise(0, 9);
        Comparison comparison = compare(
                List.of(copy(
                        Map.of("wal", new Estimate(0, none), "throughput", new Estimate(9, null)), manifest -> {})),
                List.of(copy(
                        Map.of("wal", new Estimate(5, none), "throughput", new Estimate(0, none)), manifest -> {})),
                "5%");

        assertThat(value(comparison, ComparedMeasure.WAL))
                .extracting(Value::change, Value::finding)
                .containsExactly(null, Finding.WORSE);
        assertThat(value(comparison, ComparedMeasure.THROUGHPUT))
                .extracting(Value::change, Value::finding, Value::regression)
                .containsExactly(-1.0, Finding.UNKNOWN, true);
        assertThat(Json.write(comparison)).doesNotContain("NaN", "Infinity");
    }

    @Test
    void pricesComeFromTheRunsUnlessTheyAreGiven() {
        ComparedRun cheap = copy(
                Map.of(),
                manifest -> manifest.withObject("/pgsoak/configuration/target").put("pricePerHour", 0.5));
        List<Side> sides = List.of(new Side("a", List.of(fast)), new Side("b", List.of(cheap)));

        assertThat(value(Comparer.compare(sides, CompareOptions.NONE), ComparedMeasure.PER_DOLLAR))
                .extracting(Value::value, Value::finding)
                .containsExactly(fast.estimates().get("throughput").value() * 7200, Finding.UNKNOWN);
        assertThat(value(
                                Comparer.compare(sides, CompareOptions.parse(List.of(), List.of("1", "$2"))),
                                ComparedMeasure.PER_DOLLAR)
                        .change())
                .isCloseTo(-0.5, within(1e-9));
        assertThatThrownBy(() -> Comparer.compare(sides, CompareOptions.parse(List.of(), List.of("1"))))
                .hasMessage("There are 2 sides, but 1 price.");
    }

    @Test
    void differencesLeaveOutWhatAlwaysDiffers() {
        ComparedRun small = copy(Map.of(), manifest -> machine(manifest, 2, 5001));
        ComparedRun large = copy(Map.of(), manifest -> {
            machine(manifest, 8, 5002);
            manifest.withObject("/server/settings").put("work_mem", "1GB\033[2J");
            workload(manifest).put("clients", 16).put("warehouses", 2.0);
        });
        Comparison comparison = compare(List.of(small), List.of(large));

        assertThat(comparison.differences())
                .containsExactlyInAnyOrder(
                        new Difference("workload.clients", List.of("4", "16")),
                        new Difference("setting work_mem", List.of("default", "1GB\033[2J")),
                        new Difference("server host cores", List.of("2", "8")));
        assertThat(comparison.warnings()).anyMatch(text -> text.matches(".*not comparable.*workload.clients\\."));
        assertThat(ComparisonText.render(comparison, Axis.TIME))
                .contains("1GB?[2J")
                .doesNotContain("\033");
        assertThat(compare(List.of(small, large), List.of(small)).warnings())
                .anyMatch(text -> text.startsWith("The runs of a are not repeats"))
                .anyMatch(text -> text.contains("on more than one side"));
    }

    @Test
    void theTerminalOverlaysRunsOnOneScale() {
        Comparison comparison = compare(List.of(fast), List.of(slow));

        assertThat(ComparisonText.render(comparison, Axis.TIME))
                .containsPattern("over 2m of load\n  a  [▇█]{60}\n  b  [▆▇]{60}\n");
        assertThat(ComparisonText.render(comparison, Axis.TRANSACTIONS))
                .containsPattern(" transactions\n  a  [▇█]{60}\n  b  [▆▇]{48,49}\n");
    }

    @Test
    void sidesAreReadFromWords() {
        assertThat(sides("before=fast,slow", "./a=b", "fast"))
                .extracting(side -> side.label() + ":" + side.runs().size())
                .containsExactly("before:2", slow.id() + ":1", fast.id() + ":1");
        assertThat(sides("x=fast", "x=fast").get(1).label()).isEqualTo("x (2)");
        assertThatThrownBy(() -> sides("fast", String.join(",", Collections.nCopies(49, "slow"))))
                .hasMessageContaining("at most 48 runs");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fast                    | 2 to 8 sides, not 1
            a b c d e f g h i       | 2 to 8 sides, not 9
            fast, slow              | A run is missing in 'fast,'
            =fast slow              | must have 1 to 40 characters
            fast,fast slow          | twice on one side
            fast ../history.db      | There is no run '../history.db'
            """)
    void wrongSidesAreNamed(String arguments, String problem) {
        assertThatThrownBy(() -> sides(arguments.split(" ")))
                .isInstanceOf(SoakException.class)
                .hasMessageContaining(problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5       | 1    | cannot be '5'
            -5%     | 1    | cannot be '-5%'
            tps=5%  | 1    | No measure is called 'tps'
            5%      | 0    | A price cannot be '0'
            5%      | 0,34 | A price cannot be '0,34'
            5%      | NaN  | A price cannot be 'NaN'
            """)
    void wrongOptionsAreNamed(String limit, String price, String problem) {
        assertThatThrownBy(() -> CompareOptions.parse(List.of(limit), List.of(price)))
                .isInstanceOf(SoakException.class)
                .hasMessageContaining(problem);
    }

    private static List<Side> sides(String... arguments) {
        Map<String, ComparedRun> known = Map.of("fast", fast, "slow", slow, "./a=b", slow);
        return ComparisonGroups.sides(List.of(arguments), name -> Optional.ofNullable(known.get(name)));
    }

    private static Comparison compare(List<ComparedRun> base, List<ComparedRun> other, String... limits) {
        return Comparer.compare(
                List.of(new Side("a", base), new Side("b", other)), CompareOptions.parse(List.of(limits), List.of()));
    }

    private static Value value(Comparison comparison, ComparedMeasure measure) {
        return comparison.measures().stream()
                .filter(row -> row.name() == measure)
                .findFirst()
                .orElseThrow()
                .values()
                .get(1);
    }

    private static List<ComparedRun> group(double... tps) {
        return Arrays.stream(tps)
                .mapToObj(value -> copy(Map.of("throughput", new Estimate(value, null)), manifest -> {}))
                .toList();
    }

    private static ComparedRun atRate(int rate, double tps, double p99) {
        Estimate.Noise little = new Estimate.Noise(0.2, 9);
        return copy(
                Map.of("throughput", new Estimate(tps, little), "p99", new Estimate(p99, little)),
                manifest -> workload(manifest).put("rate", rate));
    }

    private static ComparedRun labelled(String label) {
        return copy(
                Map.of(),
                manifest -> manifest.withObject("/pgsoak/configuration").put("label", label));
    }

    private static ObjectNode workload(ObjectNode manifest) {
        return manifest.withObject("/pgsoak/configuration/workload");
    }

    private static void machine(ObjectNode manifest, int cores, int varying) {
        manifest.withObject("/server/settings").put("port", Integer.toString(varying));
        manifest.withObject("/pgsoak").put("seed", varying);
        workload(manifest).put("seed", varying);
        for (String host : List.of("/serverHost", "/driverHost")) {
            manifest.withObject(host).put("cores", cores).put("memoryBytes", (8L << 30) + varying);
            manifest.withObject(host + "/fileSystem").put("freeBytes", varying * 1e6 * cores);
        }
    }

    private static ComparedRun copy(Map<String, Estimate> changed, Consumer<ObjectNode> edit) {
        return copy(fast, changed, edit);
    }

    /** Another run with the same course. */
    private static ComparedRun copy(ComparedRun run, Map<String, Estimate> changed, Consumer<ObjectNode> edit) {
        Map<String, Estimate> estimates = new HashMap<>(run.estimates());
        estimates.putAll(changed);
        ObjectNode manifest = run.manifest().deepCopy();
        edit.accept(manifest);
        return new ComparedRun(
                "run" + ++copies,
                run.startedAt(),
                run.state(),
                run.verdict(),
                run.workload(),
                run.target(),
                run.serverVersion(),
                run.seconds(),
                run.transactions(),
                run.startBytes(),
                run.disruptions(),
                estimates,
                run.curve(),
                manifest);
    }

    private static ComparedRun recorded(String name, int tps, int walBytesEach) throws IOException {
        SplittableRandom random = new SplittableRandom(tps);
        long[] done = {0};
        try (Simulation run = new Simulation(Files.createDirectory(directory.resolve(name)))) {
            run.run(
                    120,
                    second -> {
                        int now = (int) (tps * (1 + 0.03 * random.nextGaussian()));
                        done[0] += now;
                        return now;
                    },
                    second -> List.of(
                            new Reading(Metric.WAL_BYTES.of(), (double) done[0] * walBytesEach),
                            new Reading(Metric.HOST_CPU_SECONDS.of("postgres"), (double) done[0] / 2000),
                            new Reading(Metric.BLOAT_BYTES.of(), 1e7 + 1e6 * random.nextDouble()),
                            new Reading(Metric.BLOAT_GROWTH_BYTES.of(), 1e6 + 1e6 * random.nextDouble())));
            run.finish(new Consistency(List.of()));
            return copy(run.read(ComparedRun::of), Map.of(), manifest -> {});
        }
    }
}
