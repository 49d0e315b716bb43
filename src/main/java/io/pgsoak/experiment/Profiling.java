package io.pgsoak.experiment;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.diagnosis.stats.StackCounts;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.server.PrivateServer;
import io.pgsoak.run.control.RunObserver;
import io.pgsoak.run.datadir.DataDir;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a profile in each step, and draws the flame graphs. The stacks are kept as files, so that they outlast a restart. */
final class Profiling {
    private static final Logger LOG = LoggerFactory.getLogger(Profiling.class);
    private static final Duration MAX_LENGTH = Duration.ofSeconds(60);

    /** For a step whose length is not known. */
    private static final Duration MIN_WARM_UP = Duration.ofSeconds(2);

    private final Experiment.@Nullable CallGraph callGraph;
    private final ExperimentState experimentState;
    private final Set<String> unavailable = new LinkedHashSet<>();

    Profiling(Experiment.@Nullable CallGraph callGraph, ExperimentState experimentState) {
        this.callGraph = callGraph;
        this.experimentState = experimentState;
    }

    Watch watch(PlannedRun step, DataDir home) {
        return new Watch(step, home);
    }

    /** Records the middle of one step. The stacks are worked out when it is closed, since that takes much CPU. */
    final class Watch implements RunObserver, AutoCloseable {
        private final PlannedRun step;
        private final DataDir home;
        private final Duration length;
        private final Duration from;
        private @Nullable Perf perf;
        private boolean tried;

        private Watch(PlannedRun step, DataDir home) {
            this.step = step;
            this.home = home;
            length = step.length()
                    .map(all ->
                            Collections.min(List.of(MAX_LENGTH, all.dividedBy(2).plusSeconds(1))))
                    .orElse(MAX_LENGTH);
            from = step.length().map(all -> all.minus(length).dividedBy(2)).orElse(MIN_WARM_UP);
        }

        @Override
        public void advanced(EngineOutput output, RunStatus status, boolean stored) {
            if (callGraph != null && !tried && status.elapsed().compareTo(from) >= 0) {
                tried = true;
                ConnectionString url = step.config().target().url();
                perf = Perf.start(
                        () -> new Database(
                                url != null
                                        ? url
                                        : PrivateServer.running(home.privateServer())
                                                .orElseThrow()),
                        callGraph.label(),
                        length,
                        experimentState.directory().resolve("perf.data"));
            }
        }

        @Override
        public void loadEnded() {
            if (perf != null) {
                perf.end();
            }
        }

        @Override
        public void close() throws InterruptedException {
            if (perf == null) {
                return;
            }
            try {
                experimentState.put(folded(step), perf.stacks().folded());
            } catch (SoakException e) {
                String why = Format.oneLine(e.problem() + " " + e.hint());
                experimentState.put(failureKey(step), why);
                if (unavailable.add(why)) {
                    LOG.warn("There is no profile. {}", why);
                }
            }
        }
    }

    /** Empty unless profiles were asked for. */
    Optional<ExperimentReport.Profiles> draw(Experiment experiment, List<StepResult> results) {
        if (callGraph == null) {
            return Optional.empty();
        }
        List<ExperimentReport.Flame> steps = new ArrayList<>();
        Map<String, StackCounts> byVariant = new LinkedHashMap<>();
        for (int index = 0; index < results.size(); index++) {
            PlannedRun step = results.get(index).step();
            StackCounts stacks = results.get(index).measured() == null ? null : read(step);
            if (stacks != null) {
                String title = "Step " + (index + 1) + ": " + step.variant().label();
                steps.add(save("step-" + (index + 1), title, stacks, FlameGraph.of(title, stacks)));
                // Repeats are told apart, since what they show is how the same load changes.
                byVariant.merge(
                        experiment.kind() == ExperimentKind.REPEATS
                                ? "run " + step.repeat()
                                : step.variant().label(),
                        stacks,
                        StackCounts::plus);
            }
        }
        List<ExperimentReport.Flame> differences = new ArrayList<>();
        List<Map.Entry<String, StackCounts>> all = List.copyOf(byVariant.entrySet());
        for (int index = 1; index < all.size(); index++) {
            String title = all.get(index).getKey() + " against " + all.get(0).getKey();
            StackCounts stacks = all.get(index).getValue();
            differences.add(save(
                    "difference-" + index,
                    title,
                    stacks,
                    FlameGraph.difference(title, all.get(0).getValue(), stacks)));
        }
        if (steps.isEmpty() && unavailable.isEmpty()) {
            unavailable.add("No step ran for long enough to be profiled.");
        }
        return Optional.of(new ExperimentReport.Profiles(steps, differences, List.copyOf(unavailable)));
    }

    private ExperimentReport.Flame save(String name, String title, StackCounts stacks, String svg) {
        String file = "profiles/" + name + ".svg";
        experimentState.put(file, svg);
        return new ExperimentReport.Flame(title, file, stacks.samples());
    }

    private @Nullable StackCounts read(PlannedRun step) {
        Path file = experimentState.directory().resolve(folded(step));
        Path failureKey = experimentState.directory().resolve(failureKey(step));
        try {
            if (Files.notExists(file)) {
                if (Files.exists(failureKey)) {
                    unavailable.add(Format.oneLine(Files.readString(failureKey)));
                }
                return null;
            }
            try (Stream<String> lines = Files.lines(file)) {
                return StackCounts.ofFolded(lines);
            }
        } catch (IOException | UncheckedIOException e) {
            unavailable.add(file + " cannot be read.");
            return null;
        }
    }

    /** The file that says why a step has no profile. */
    private String failureKey(PlannedRun step) {
        return folded(step) + ".missing";
    }

    private String folded(PlannedRun step) {
        return "profiles/" + experimentState.run(step).orElseThrow() + ".folded";
    }
}
