package io.pgsoak.experiment;

import io.pgsoak.analysis.Stacks;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.engine.Output;
import io.pgsoak.engine.Status;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import io.pgsoak.pg.Database;
import io.pgsoak.plan.Experiment;
import io.pgsoak.plan.Kind;
import io.pgsoak.plan.PlannedRun;
import io.pgsoak.plan.Result;
import io.pgsoak.plan.findings.Findings;
import io.pgsoak.render.experiment.FlameGraph;
import io.pgsoak.run.Observer;
import io.pgsoak.run.home.DataDir;
import io.pgsoak.server.PrivateServer;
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
    private static final Duration LONGEST = Duration.ofSeconds(60);

    /** For a step whose length is not known. */
    private static final Duration LEAST_WARM_UP = Duration.ofSeconds(2);

    private final Experiment.@Nullable CallGraph callGraph;
    private final Logbook logbook;
    private final Set<String> unavailable = new LinkedHashSet<>();

    Profiling(Experiment.@Nullable CallGraph callGraph, Logbook logbook) {
        this.callGraph = callGraph;
        this.logbook = logbook;
    }

    Watch watch(PlannedRun step, DataDir home) {
        return new Watch(step, home);
    }

    /** Records the middle of one step. The stacks are worked out when it is closed, since that takes much CPU. */
    final class Watch implements Observer, AutoCloseable {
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
                            Collections.min(List.of(LONGEST, all.dividedBy(2).plusSeconds(1))))
                    .orElse(LONGEST);
            from = step.length().map(all -> all.minus(length).dividedBy(2)).orElse(LEAST_WARM_UP);
        }

        @Override
        public void advanced(Output output, Status status, boolean stored) {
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
                        logbook.directory().resolve("perf.data"));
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
                logbook.put(folded(step), perf.stacks().folded());
            } catch (SoakException e) {
                String why = Words.oneLine(e.problem() + " " + e.hint());
                logbook.put(excuse(step), why);
                if (unavailable.add(why)) {
                    LOG.warn("There is no profile. {}", why);
                }
            }
        }
    }

    /** Empty unless profiles were asked for. */
    Optional<Findings.Profiles> draw(Experiment experiment, List<Result> results) {
        if (callGraph == null) {
            return Optional.empty();
        }
        List<Findings.Flame> steps = new ArrayList<>();
        Map<String, Stacks> byVariant = new LinkedHashMap<>();
        for (int index = 0; index < results.size(); index++) {
            PlannedRun step = results.get(index).step();
            Stacks stacks = results.get(index).measured() == null ? null : read(step);
            if (stacks != null) {
                String title = "Step " + (index + 1) + ": " + step.variant().label();
                steps.add(save("step-" + (index + 1), title, stacks, FlameGraph.of(title, stacks)));
                // Repeats are told apart, since what they show is how the same load changes.
                byVariant.merge(
                        experiment.kind() == Kind.REPEATS
                                ? "run " + step.repeat()
                                : step.variant().label(),
                        stacks,
                        Stacks::plus);
            }
        }
        List<Findings.Flame> differences = new ArrayList<>();
        List<Map.Entry<String, Stacks>> all = List.copyOf(byVariant.entrySet());
        for (int index = 1; index < all.size(); index++) {
            String title = all.get(index).getKey() + " against " + all.get(0).getKey();
            Stacks stacks = all.get(index).getValue();
            differences.add(save(
                    "difference-" + index,
                    title,
                    stacks,
                    FlameGraph.difference(title, all.get(0).getValue(), stacks)));
        }
        if (steps.isEmpty() && unavailable.isEmpty()) {
            unavailable.add("No step ran for long enough to be profiled.");
        }
        return Optional.of(new Findings.Profiles(steps, differences, List.copyOf(unavailable)));
    }

    private Findings.Flame save(String name, String title, Stacks stacks, String svg) {
        String file = "profiles/" + name + ".svg";
        logbook.put(file, svg);
        return new Findings.Flame(title, file, stacks.samples());
    }

    private @Nullable Stacks read(PlannedRun step) {
        Path file = logbook.directory().resolve(folded(step));
        Path excuse = logbook.directory().resolve(excuse(step));
        try {
            if (Files.notExists(file)) {
                if (Files.exists(excuse)) {
                    unavailable.add(Words.oneLine(Files.readString(excuse)));
                }
                return null;
            }
            try (Stream<String> lines = Files.lines(file)) {
                return Stacks.ofFolded(lines);
            }
        } catch (IOException | UncheckedIOException e) {
            unavailable.add(file + " cannot be read.");
            return null;
        }
    }

    /** The file that says why a step has no profile. */
    private String excuse(PlannedRun step) {
        return folded(step) + ".missing";
    }

    private String folded(PlannedRun step) {
        return "profiles/" + logbook.run(step).orElseThrow() + ".folded";
    }
}
