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

    /** The keys of the group, but for those of a search. */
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
            boolean profile,
            CallGraph callGraph) {}

    /** The values of {@code perf record --call-graph}. */
    enum CallGraph implements Labelled {
        DWARF,
        FP,
        LBR
    }

    enum Data implements Labelled {
        FRESH,
        SAME
    }

    /** Takes the name of the file, which names an experiment that has no name of its own. */
    public static Experiment read(Config config, String fileName) {
        Keys keys = config.experiment().bind(Keys.class);
        ExperimentKind kind = keys.kind;
        if (kind == null) {
            throw SoakException.badInput(
                    "The file does not say what kind of experiment it is.",
                    "Set experiment.kind to repeats, sweep, matrix, search or schedule. A plain CONFIG is for 'pgsoak run'.");
        }

        requireKind(kind, ExperimentKind.SWEEP, "sweep", !keys.sweep.isEmpty());
        requireKind(kind, ExperimentKind.SWEEP, "reconnect", keys.reconnect);
        requireKind(kind, ExperimentKind.MATRIX, "matrix", !keys.matrix.isEmpty());
        requireKind(kind, ExperimentKind.MATRIX, "cells", !keys.cells.isEmpty());
        requireKind(kind, ExperimentKind.MATRIX, "maxRegression", !keys.maxRegression.isEmpty());
        if (kind == ExperimentKind.SCHEDULE
                && !config.schedule().setsRates()
                && config.schedule().actions().isEmpty()) {
            throw SoakException.badInput(
                    "experiment.kind is schedule, but there is no schedule.",
                    "List its lines under the key 'schedule', beside 'experiment'.");
        }
        String name = requireNonNullElse(keys.name, fileName.replaceFirst("\\.\\w+$", ""))
                .replaceAll("[^A-Za-z0-9_-]+", "-")
                .replaceAll("^-+|-+$", "");

        Plan plan = plan(kind, new Variant("run", Map.of(), config.with(Map.of())), keys, config.experiment());
        requireEnds(kind, plan.outline());
        return new Experiment(
                name.isEmpty() ? kind.label() : Ascii.truncate(name, MAX_NAME, ""),
                kind,
                plan,
                keys.profile ? keys.callGraph : null,
                CompareOptions.parse(keys.maxRegression, List.of()));
    }

    /** Such as "6 steps, with 30m of load". */
    public String describeLength() {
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
