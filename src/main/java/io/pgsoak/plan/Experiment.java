package io.pgsoak.plan;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import io.pgsoak.config.Config;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.config.tree.Section;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import io.pgsoak.report.compare.Options;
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
        String name, Kind kind, Plan plan, @Nullable CallGraph callGraph, Options comparing) {
    private static final int MOST_STEPS = 1000;
    private static final int LONGEST_NAME = 60;

    /** The keys that mean something to one kind alone. */
    private static final Map<String, Kind> OWNERS = Map.of(
            "sweep", Kind.SWEEP,
            "reconnect", Kind.SWEEP,
            "matrix", Kind.MATRIX,
            "cells", Kind.MATRIX,
            "maxRegression", Kind.MATRIX);

    /** The values of {@code perf record --call-graph}. */
    public enum CallGraph implements Labelled {
        DWARF,
        FP,
        LBR
    }

    private enum Data implements Labelled {
        FRESH,
        SAME
    }

    /** Takes the name of the file, which names an experiment that has no name of its own. */
    public static Experiment read(Config config, String fileName) {
        Section keys = config.experiment();
        if (!keys.has("kind")) {
            throw SoakException.badInput(
                    "The file does not say what kind of experiment it is.",
                    "Set experiment.kind to repeats, sweep, matrix, search or schedule. A plain CONFIG is for 'pgsoak run'.");
        }
        Kind kind = keys.choice("kind", Kind.class);
        OWNERS.forEach((key, owner) -> {
            if (kind != owner && keys.isUsed(key)) {
                throw SoakException.badInput(
                        "experiment." + key + " is for a " + owner.label() + ", but experiment.kind is " + kind.label()
                                + ".",
                        "Remove it, or change the kind.");
            }
        });
        if (kind == Kind.SCHEDULE
                && !config.schedule().setsRates()
                && config.schedule().actions().isEmpty()) {
            throw SoakException.badInput(
                    "experiment.kind is schedule, but there is no schedule.",
                    "List its lines under the key 'schedule', beside 'experiment'.");
        }
        String name = requireNonNullElse(keys.optionalText("name"), fileName.replaceFirst("\\.\\w+$", ""))
                .replaceAll("[^A-Za-z0-9_-]+", "-")
                .replaceAll("^-+|-+$", "");
        CallGraph callGraph = keys.choice("callGraph", CallGraph.class);
        Plan plan = plan(kind, new Variant("run", Map.of(), config.with(Map.of())), keys);
        requireEnds(kind, plan.outline());
        return new Experiment(
                name.isEmpty() ? kind.label() : Ascii.truncate(name, LONGEST_NAME, ""),
                kind,
                plan,
                keys.flag("profile") ? callGraph : null,
                Options.parse(keys.texts("maxRegression", 16), List.of()));
    }

    /** Such as "6 steps, with 30m of load". */
    public String describeLength() {
        List<PlannedRun> steps = plan.outline();
        Duration known = steps.stream().flatMap(step -> step.length().stream()).reduce(Duration.ZERO, Duration::plus);
        long open = steps.stream().filter(step -> step.length().isEmpty()).count();
        String load = open == 0
                ? "with " + Words.duration(known) + " of load"
                : (known.isZero()
                                ? "which"
                                : "with " + Words.duration(known) + " of load and " + Words.count(open, "step")
                                        + " that")
                        + " will last as long as the server makes them";
        return (kind == Kind.SEARCH ? "up to " : "") + Words.count(steps.size(), "step") + ", " + load;
    }

    private static Plan plan(Kind kind, Variant base, Section keys) {
        boolean again = kind == Kind.REPEATS || kind == Kind.SCHEDULE;
        boolean same = keys.has("data") ? keys.choice("data", Data.class) == Data.SAME : again;
        boolean compact = keys.flag("vacuumFull");
        if (compact && (!same || kind == Kind.SEARCH)) {
            throw keys.wrong("vacuumFull", "false in a search, and where each step begins with fresh data");
        }
        PlannedRun.Start later = same ? PlannedRun.Start.SAME : PlannedRun.Start.FRESH;
        int repeats = keys.has("repeats")
                ? (int) keys.whole("repeats", 1, MOST_STEPS)
                : kind == Kind.REPEATS || kind == Kind.MATRIX ? 3 : 1;
        if (kind == Kind.SEARCH && repeats > 1) {
            throw keys.wrong("repeats", "1 in a search");
        }
        if (kind == Kind.SEARCH) {
            return new Search(base, later, keys.section("search"));
        }
        List<Variant> variants = again
                ? List.of(base)
                : kind == Kind.SWEEP ? Variants.ofSweep(base, keys) : Variants.ofMatrix(base, keys);
        if (variants.size() * repeats > MOST_STEPS) {
            throw SoakException.badInput(
                    "An experiment takes at most " + Words.number(MOST_STEPS) + " steps, and this one has "
                            + Words.number(variants.size() * repeats) + ".",
                    "Lower experiment.repeats, or list fewer values.");
        }
        return new Rounds(variants, repeats, compact ? PlannedRun.Start.COMPACTED : later, later);
    }

    private static void requireEnds(Kind kind, List<PlannedRun> steps) {
        for (PlannedRun step : steps) {
            LoadConfig load = step.config().load();
            if (steps.size() > 1 && load.duration() == null && load.transactions() == null) {
                throw SoakException.badInput(
                        "A step that lasts forever leaves no time for the others.",
                        "Set workload.duration or workload.transactions.");
            }
            if (load.onlyWatches() && (kind != Kind.SCHEDULE || step.start() != PlannedRun.Start.SAME)) {
                throw SoakException.badInput(
                        "workload.type none only watches, and this experiment needs load and data of its own.",
                        "Choose another workload.type.");
            }
        }
    }
}
