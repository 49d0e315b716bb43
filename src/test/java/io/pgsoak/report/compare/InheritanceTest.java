package io.pgsoak.report.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pgsoak.model.Consistency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.report.compare.Comparison.Finding;
import io.pgsoak.report.compare.Comparison.Value;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs one after the other on the same data. The first figures are those of real runs of 30 s, on 126 MB. */
class InheritanceTest {
    private static final double MB = 1 << 20;
    private static final int SECONDS = 120;
    private static final int TPS = 15;

    @TempDir
    Path directory;

    private int runs;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # The base's bloat at the start and what it adds, in MB; the same of the other side
            0.3  | 3.3 | 12.6 | 2.1 | NO_DETECTABLE_DIFFERENCE | false
            0.3  | 3.3 | 3.6  | 3.3 | NO_DETECTABLE_DIFFERENCE | false
            40   | 0   | 40   | 0.5 | NO_DETECTABLE_DIFFERENCE | false
            0.3  | 30  | 30.3 | 0   | NOT_JUDGED               | false
            30.3 | 0   | 0.3  | 30  | NOT_JUDGED               | false
            0.3  | 3.3 | 3.6  | 12  | WORSE                    | true
            40   | 0   | 40   | 12  | WORSE                    | true
            0.3  | 12  | 0.3  | 3.3 | BETTER                   | false
            """)
    void aRunIsJudgedByTheBloatThatItAdded(
            double baseStart, double baseAdds, double start, double adds, Finding finding, boolean regression)
            throws IOException {
        Comparison comparison = compare(run(baseStart, baseAdds, 5000, 1), run(start, adds, 5000, 1), "bloat=10%");

        Value bloat = value(comparison, ComparedMeasure.BLOAT);
        assertThat(bloat.value() / MB).isCloseTo(adds, within(0.05 * adds + 0.01));
        assertThat(bloat.finding()).isEqualTo(finding);
        assertThat(comparison.regression()).isEqualTo(regression);
        assertThat(comparison.warnings().stream().anyMatch(text -> text.contains("was not checked")))
                .isEqualTo(finding == Finding.NOT_JUDGED);
    }

    @Test
    void muchBloatAllAtOnceIsNoNoise() throws IOException {
        ComparedRun sudden = run(3.6, second -> second < 60 ? 0 : 35, 5000, 1);

        assertThat(compare(run(0.3, 3.3, 5000, 1), sudden, "bloat=10%").regression())
                .isTrue();
    }

    /** The first run after loading writes few full-page images, since its pages are newer than the last checkpoint. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # The other side's bloat at the start in MB, and its records' bytes and its images for each transaction
            3.6 | 5000  | 3 | NOT_JUDGED
            3.6 | 15000 | 3 | WORSE
            0.3 | 5000  | 3 | WORSE
            """)
    void imagesThatTheStartExplainsAreNoLossInWal(double start, int recordBytes, int images, Finding finding)
            throws IOException {
        Comparison comparison = compare(run(0.3, 3.3, 5000, 1), run(start, 3.3, recordBytes, images), "wal=10%");

        assertThat(value(comparison, ComparedMeasure.WAL).finding()).isEqualTo(finding);
        assertThat(comparison.regression()).isEqualTo(finding == Finding.WORSE);
    }

    private static Comparison compare(ComparedRun base, ComparedRun other, String limit) {
        return Comparer.compare(
                List.of(new Side("a", List.of(base)), new Side("b", List.of(other))),
                CompareOptions.parse(List.of(limit), List.of()));
    }

    private static Value value(Comparison comparison, ComparedMeasure measure) {
        return comparison.measures().stream()
                .filter(row -> row.name() == measure)
                .findFirst()
                .orElseThrow()
                .values()
                .get(1);
    }

    private ComparedRun run(double startMb, double addsMb, int recordBytes, int images) throws IOException {
        return run(startMb, second -> addsMb * second / SECONDS, recordBytes, images);
    }

    private ComparedRun run(double startMb, IntToDoubleFunction addedMb, int recordBytes, int images)
            throws IOException {
        try (Simulation run = new Simulation(Files.createDirectory(directory.resolve("run" + ++runs)))) {
            run.run(SECONDS, second -> TPS, second -> {
                double added = addedMb.applyAsDouble(second) * MB;
                return List.of(
                        new Reading(Metric.DATABASE_SIZE_BYTES.of(), (126 + startMb) * MB + added),
                        new Reading(Metric.BLOAT_BYTES.of(), startMb * MB + added),
                        new Reading(Metric.BLOAT_GROWTH_BYTES.of(), added),
                        new Reading(Metric.WAL_BYTES.of(), (recordBytes + 7000.0 * images) * TPS * second),
                        new Reading(Metric.WAL_FULL_PAGE_IMAGES.of(), images * TPS * second));
            });
            run.finish(new Consistency(List.of()));
            return run.read(ComparedRun::of);
        }
    }
}
