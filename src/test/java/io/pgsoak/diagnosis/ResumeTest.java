package io.pgsoak.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** An engine that is cut off at any second and rebuilt from the store ends as one that was never interrupted. */
class ResumeTest {
    /** Long enough to close an hour. */
    private static final int SECONDS = 3720;

    private static final int STALL_BEGINS = 1790;
    private static final int STALL_ENDS = 1830;
    private static final int[] TPS =
            new SplittableRandom(7).ints(SECONDS, 950, 1050).toArray();
    private static final Set<Metric> STORED = Set.of(
            Metric.THROUGHPUT_TPS,
            Metric.ZERO_SECONDS,
            Metric.TRANSACTIONS,
            Metric.DATABASE_SIZE_BYTES,
            Metric.TARGET_UP);

    private record Stored(String source, Resolution resolution, Instant start, Map<SeriesKey, Bucket> values) {}

    private record Outcome(List<Stored> frames, Summary summary, List<Alert> alerts, Duration left) {}

    private Path directory;
    private Outcome uninterrupted;

    @BeforeProperty
    void runWithoutInterruption() throws IOException {
        directory = Files.createTempDirectory("pgsoak-test");
        uninterrupted = run(new TreeSet<>());
        assertThat(uninterrupted.alerts()).extracting(Alert::name).containsExactly(AlertName.THROUGHPUT_STALL);
    }

    @AfterProperty
    void deleteStores() throws IOException {
        MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    @Property(seed = "1", tries = 12, shrinking = ShrinkingMode.OFF)
    void resumedEqualsUninterrupted(@ForAll("cuts") SortedSet<Integer> cuts) throws IOException {
        Outcome resumed = run(cuts);

        assertThat(resumed.frames()).isEqualTo(uninterrupted.frames());
        assertThat(resumed.left()).isEqualTo(uninterrupted.left());
        assertThat(resumed.summary())
                .usingRecursiveComparison()
                .comparingOnlyFields("seconds", "transactions", "errors", "throughput", "latencyMillis", "verdict")
                .isEqualTo(uninterrupted.summary());
        assertThat(resumed.alerts())
                .as("the stall is one alert, and is over")
                .singleElement()
                .matches(alert -> alert.name() == AlertName.THROUGHPUT_STALL && !alert.isFiring());
    }

    @Provide
    Arbitrary<SortedSet<Integer>> cuts() {
        return Arbitraries.oneOf(
                        Arbitraries.integers().between(1, SECONDS - 1),
                        Arbitraries.integers().between(STALL_BEGINS - 5, STALL_ENDS + 5),
                        Arbitraries.of(60, 61, 3599, 3600, 3601, 3660, 3661))
                .set()
                .ofMinSize(1)
                .ofMaxSize(4)
                .map(TreeSet::new);
    }

    private Outcome run(SortedSet<Integer> cuts) throws IOException {
        try (Simulation run = new Simulation(Files.createTempDirectory(directory, "run"), "workload.duration=2h")) {
            int done = 0;
            for (int cut : cuts) {
                play(run, cut - done).restartAfter(0);
                done = cut;
            }
            play(run, SECONDS - done);
            List<Stored> frames = new ArrayList<>();
            return run.read(history -> {
                for (Resolution resolution : Resolution.values()) {
                    history.scan(resolution, STORED, frame -> {
                        if (!frame.values().isEmpty()) {
                            frames.add(new Stored(frame.source(), frame.resolution(), frame.start(), frame.values()));
                        }
                    });
                }
                return new Outcome(
                        frames,
                        Summarizer.summarize(history),
                        history.alerts(),
                        run.engine().left());
            });
        }
    }

    private static Simulation play(Simulation run, int seconds) {
        return run.play(
                seconds,
                (at, second) -> Simulation.tick(
                        at, second >= STALL_BEGINS && second < STALL_ENDS ? 0 : TPS[second], 2L * TPS[second]),
                second -> List.of(
                        new Reading(Metric.TARGET_UP.of(), 1),
                        new Reading(Metric.DATABASE_SIZE_BYTES.of(), 1e9 + second)));
    }
}
