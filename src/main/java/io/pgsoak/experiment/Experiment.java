package io.pgsoak.experiment;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import io.pgsoak.config.Allowed;
import io.pgsoak.config.Config;
import io.pgsoak.config.ConfigGroup;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.compare.CompareOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code experiment} group of a file, checked.
 *
 * @param name fit for a file
 * @param callGraph how {@code perf} is to follow the stack; null for no profiles
 * @param comparing what a matrix counts as a regression
 */
public record Experiment(
        String name,
        ExperimentKind kind,
        Plan plan,
        @Nullable CallGraph callGraph,
        CompareOptions comparing) {
    private static final int MAX_STEPS = 1000;
    private static final int MAX_NAME = 60;
    private static final Duration MIN_TRIAL = Duration.ofSeconds(30);

    /** The keys of the group, but for those of a search and of slices. */
    record Keys(
            @Nullable ExperimentKind kind,
            @Nullable String name,

            @Allowed(min = "1", max = "" + MAX_STEPS) @Nullable
            Integer repeats,

            @Nullable Data data,
            boolean vacuumFull,
            Map<String, JsonNode> sweep,
            boolean reconnect,
            Map<String, JsonNode> matrix,
            Map<String, JsonNode> cells,
            @Allowed(maxItems = 16) List<String> maxRegression,
            Mode mode,
            boolean profile,
            CallGraph callGraph) {}

    /** The values of {@code perf record --call-graph}. */
    enum CallGraph implements Labelled {
        DWARF,
        FP,
        LBR
    }

    /** What the cells of a matrix take turns at. */
    enum Mode implements Labelled {
        RUNS,
        SLICES
    }

    enum Data implements Labelled {
        FRESH,
        SAME
    }

    /** Takes the name of the file, which names an experiment that has no name of its own. */
    public static Experiment read(Config config, String fileName) {
        Keys keys = config.experiment().bind(Keys.class);
        ExperimentKind kind = keys.kind;
        if (kind == ExperimentKind.TUNE) {
            throw SoakException.badInput(
                    "Tuning has a command of its own.", "Remove experiment.kind, and run 'pgsoak tune'.");
        }
        if (kind == null) {
            throw SoakException.badInput(
                    "The file does not say what kind of experiment it is.",
                    "Set experiment.kind to repeats, sweep, matrix, search or schedule. A plain CONFIG is for 'pgsoak run'.");
        }

        requireKinds(kind, keys);
        if (kind == ExperimentKind.SCHEDULE
                && !config.schedule().setsRates()
                && config.schedule().actions().isEmpty()) {
            throw SoakException.badInput(
                    "experiment.kind is schedule, but there is no schedule.",
                    "List its lines under the key 'schedule', beside 'experiment'.");
        }
        Plan plan = plan(kind, new Variant("run", Map.of(), config.with(Map.of())), keys, config.experiment());
        requireEnds(kind, plan.outline());
        return new Experiment(
                name(keys, fileName, kind),
                kind,
                plan,
                keys.profile ? keys.callGraph : null,
                CompareOptions.parse(keys.maxRegression, List.of()));
    }

    /**
     * That of {@code pgsoak tune}, for a configuration that has been checked. It reads the settings of the target, if there is one.
     *
     * @param onTarget whether the trials are to run there, and not on a private server like it
     */
    public static Experiment tuning(Config config, String fileName, int maxTrials, boolean onTarget) {
        Keys keys = config.experiment().bind(Keys.class);
        return new Experiment(
                name(keys, ExperimentKind.TUNE.label() + "-" + fileName, ExperimentKind.TUNE),
                ExperimentKind.TUNE,
                new Tuning(
                        TunedServer.of(
                                config.with(Map.of()),
                                keys.data == Data.SAME ? PlannedRun.Start.SAME : PlannedRun.Start.FRESH,
                                onTarget),
                        maxTrials),
                keys.profile ? keys.callGraph : null,
                CompareOptions.NONE);
    }

    /** Refuses what cannot be tuned. It touches no server. */
    public static void checkTuning(Config config) {
        Keys keys = config.experiment().bind(Keys.class);
        if (keys.kind != null || keys.repeats != null || keys.vacuumFull) {
            throw SoakException.badInput(
                    "CONFIG describes another experiment.",
                    "Of the group 'experiment', tune takes only name, data, config and profile.");
        }
        requireKinds(ExperimentKind.TUNE, keys);
        LoadConfig load = config.load();
        if (load.onlyWatches()) {
            throw SoakException.badInput(
                    "workload.type none only watches, and tune must run the load again for each trial.",
                    "Make a twin of the load with 'pgsoak capture', and tune that.");
        }
        if (load.duration() == null || load.duration().compareTo(MIN_TRIAL) < 0) {
            throw SoakException.badInput(
                    "tune needs trials of a set length, of " + Format.duration(MIN_TRIAL) + " or more.",
                    "Give --duration, such as 10m, and leave out workload.transactions.");
        }
    }

    private static String name(Keys keys, String fileName, ExperimentKind kind) {
        String name = requireNonNullElse(keys.name, fileName.replaceFirst("\\.\\w+$", ""))
                .replaceAll("[^A-Za-z0-9_-]+", "-")
                .replaceAll("^-+|-+$", "");
        return name.isEmpty() ? kind.label() : Ascii.truncate(name, MAX_NAME, "");
    }

    /** Such as "6 steps, with 30m of load". */
    public String describeLength() {
        if (plan instanceof Tuning tuning) {
            return tuning.describeLength();
        }
        if (plan instanceof Slices slices) {
            return slices.describeLength();
        }
        List<PlannedRun> steps = plan.outline();
        Duration known = steps.stream().flatMap(step -> step.length().stream()).reduce(Duration.ZERO, Duration::plus);
        long open = steps.stream().filter(step -> step.length().isEmpty()).count();
        String load = open == 0
                ? "with " + Format.duration(known) + " of load"
                : (known.isZero()
                                ? "which"
                                : "with " + Format.duration(known) + " of load and " + Format.count(open, "step")
                                        + " that")
                        + " will last as long as the server makes them";
        return (kind == ExperimentKind.SEARCH ? "up to " : "") + Format.count(steps.size(), "step") + ", " + load;
    }

    private static void requireKinds(ExperimentKind kind, Keys keys) {
        requireKind(kind, ExperimentKind.SWEEP, "sweep", !keys.sweep.isEmpty());
        requireKind(kind, ExperimentKind.SWEEP, "reconnect", keys.reconnect);
        requireKind(kind, ExperimentKind.MATRIX, "matrix", !keys.matrix.isEmpty());
        requireKind(kind, ExperimentKind.MATRIX, "cells", !keys.cells.isEmpty());
        requireKind(kind, ExperimentKind.MATRIX, "maxRegression", !keys.maxRegression.isEmpty());
        requireKind(kind, ExperimentKind.MATRIX, "mode", keys.mode == Mode.SLICES);
    }

    private static void requireKind(ExperimentKind kind, ExperimentKind owner, String key, boolean used) {
        if (used && kind != owner) {
            throw SoakException.badInput(
                    "experiment." + key + " is for a " + owner.label() + ", but experiment.kind is " + kind.label()
                            + ".",
                    "Remove it, or change the kind.");
        }
    }

    private static Plan plan(ExperimentKind kind, Variant base, Keys keys, ConfigGroup group) {
        boolean again = kind == ExperimentKind.REPEATS || kind == ExperimentKind.SCHEDULE;
        boolean same = keys.data != null ? keys.data == Data.SAME : again;
        boolean compact = keys.vacuumFull;
        if (compact && (!same || kind == ExperimentKind.SEARCH)) {
            throw group.wrong("vacuumFull", "false in a search, and where each step begins with fresh data");
        }
        PlannedRun.Start later = same ? PlannedRun.Start.SAME : PlannedRun.Start.FRESH;
        int repeats = keys.repeats != null
                ? keys.repeats
                : kind == ExperimentKind.REPEATS || kind == ExperimentKind.MATRIX ? 3 : 1;
        if (kind == ExperimentKind.SEARCH && repeats > 1) {
            throw group.wrong("repeats", "1 in a search");
        }
        if (kind == ExperimentKind.SEARCH) {
            return new RateSearch(base, later, group.group("search").bind(RateSearch.Keys.class));
        }
        List<Variant> variants = again
                ? List.of(base)
                : kind == ExperimentKind.SWEEP
                        ? Variants.ofSweep(base, keys, group)
                        : Variants.ofMatrix(base, keys, group);
        if (keys.mode == Mode.SLICES) {
            return Slices.of(variants, keys, group);
        }
        if (variants.size() * repeats > MAX_STEPS) {
            throw SoakException.badInput(
                    "An experiment takes at most " + Format.number(MAX_STEPS) + " steps, and this one has "
                            + Format.number(variants.size() * repeats) + ".",
                    "Lower experiment.repeats, or list fewer values.");
        }
        return new Rounds(variants, repeats, compact ? PlannedRun.Start.COMPACTED : later, later);
    }

    private static void requireEnds(ExperimentKind kind, List<PlannedRun> steps) {
        for (PlannedRun step : steps) {
            LoadConfig load = step.config().load();
            if (steps.size() > 1 && load.duration() == null && load.transactions() == null) {
                throw SoakException.badInput(
                        "A step that lasts forever leaves no time for the others.",
                        "Set workload.duration or workload.transactions.");
            }
            if (load.onlyWatches() && (kind != ExperimentKind.SCHEDULE || step.start() != PlannedRun.Start.SAME)) {
                throw SoakException.badInput(
                        "workload.type none only watches, and this experiment needs load and data of its own.",
                        "Choose another workload.type.");
            }
        }
    }
}
