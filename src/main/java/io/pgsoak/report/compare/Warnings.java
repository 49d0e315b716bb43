package io.pgsoak.report.compare;

import io.pgsoak.model.Format;
import io.pgsoak.model.Run;
import io.pgsoak.report.compare.Comparison.Finding;
import io.pgsoak.report.compare.Comparison.Value;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Why a comparison may mislead. */
final class Warnings {
    /** The keys under {@code workload} that make the work another. */
    private static final List<String> WORK = List.of(
            "type",
            "warehouses",
            "scale",
            "script",
            "protocol",
            "variables",
            "clients",
            "rate",
            "age",
            "growth",
            "weights",
            "homeWarehouse",
            "isolation",
            "connectionLifetime");

    private static final double LENGTH_TOLERANCE = 1.1;
    private static final double SIZE_TOLERANCE = 1.25;
    private static final double ERROR_SHARE = 0.01;

    private final List<Side> sides;
    private final List<ComparedRun> runs;
    private final Set<String> warnings = new LinkedHashSet<>();

    private Warnings(List<Side> sides) {
        this.sides = sides;
        this.runs = sides.stream().flatMap(side -> side.runs().stream()).toList();
    }

    static List<String> of(List<Side> sides, List<SideComparison> pairings, boolean sliced) {
        Warnings all = new Warnings(sides);
        all.work();
        if (!sliced) {
            all.sizes();
            all.disruptions();
            all.repeats();
        }
        pairings.forEach(all::evaluation);
        return List.copyOf(all.warnings);
    }

    private void work() {
        List<String> other = WORK.stream()
                .map(key -> "workload." + key)
                .filter(key -> runs.stream()
                                .map(run -> Differences.workload(run, key))
                                .distinct()
                                .count()
                        > 1)
                .toList();
        if (!other.isEmpty()) {
            warnings.add("The runs are not comparable as a test of the server: they differ in "
                    + String.join(", ", other) + ".");
        }
    }

    private void sizes() {
        DoubleSummaryStatistics seconds =
                runs.stream().mapToDouble(ComparedRun::seconds).summaryStatistics();
        if (seconds.getMax() > LENGTH_TOLERANCE * seconds.getMin()) {
            warnings.add("The runs are not comparable in length, from " + Format.seconds(seconds.getMin()) + " to "
                    + Format.seconds(seconds.getMax()) + ": warm-up, checkpoints and bloat weigh differently.");
        }
        DoubleSummaryStatistics bytes = runs.stream()
                .map(ComparedRun::startBytes)
                .filter(Objects::nonNull)
                .mapToDouble(Long::doubleValue)
                .summaryStatistics();
        if (bytes.getMax() > SIZE_TOLERANCE * bytes.getMin()) {
            warnings.add("The runs began on databases of different sizes, from " + Format.bytes(bytes.getMin()) + " to "
                    + Format.bytes(bytes.getMax()) + ". Fresh data for each gives them the same start.");
        }
    }

    private void disruptions() {
        about(run -> run.state() == Run.State.RUNNING, "did not end yet, so the figures will change");
        about(run -> run.state() == Run.State.STOPPED, "got stopped before the end");
        about(run -> run.state() == Run.State.FAILED, "failed");
        about(run -> run.disruptions().outages() > 0, "had an outage of the target, which counts in the figures");
        about(run -> run.disruptions().gaps() > 0, "had a pause or a gap, in which the server could catch up");
        about(run -> run.disruptions().driverLimited(), "had pgsoak itself as the limit, which hides a faster server");
        about(run -> run.disruptions().rateChanges() > 0, "had a change of rate on the way");
        about(
                run -> run.disruptions().settingChanges() > 0,
                "saw a setting change, and the values listed are the first");
        about(
                run -> (double) run.disruptions().errors() > ERROR_SHARE * (double) run.transactions(),
                "had errors in over 1% of the transactions");
        about(run -> run.seconds() > 0 && run.curve().seconds().isEmpty(), "outlived the history behind the summary");
    }

    private void about(Predicate<ComparedRun> test, String what) {
        List<String> ids =
                runs.stream().filter(test).map(ComparedRun::id).distinct().toList();
        if (!ids.isEmpty()) {
            warnings.add((ids.size() == 1 ? "Run " : "Runs ") + Format.list(ids) + " " + what + ".");
        }
    }

    private void repeats() {
        about(
                run -> sides.stream()
                                .filter(side -> side.runs().stream().anyMatch(run::isSameRunAs))
                                .count()
                        > 1,
                "stood on more than one side, which hides a difference");
        for (Side side : sides) {
            List<String> unlike = Differences.within(side);
            if (!unlike.isEmpty()) {
                warnings.add("The runs of " + side.label() + " are not repeats: they differ in " + Format.list(unlike)
                        + ".");
            }
        }
    }

    private void evaluation(SideComparison pairing) {
        int fewest =
                Math.min(pairing.base().runs().size(), pairing.side().runs().size());
        if (pairing.base().runs().size() + pairing.side().runs().size() == 2) {
            warnings.add(
                    "One run a side cannot show the noise between runs: the intervals allow only for the noise"
                            + " within each. Make three of each, in turns: compare a,b,c with d,e,f, or set experiment.repeats.");
        } else if (fewest == 1) {
            Side single = pairing.base().runs().size() == 1 ? pairing.base() : pairing.side();
            warnings.add("One run cannot show the noise between runs, so " + single.label()
                    + " is taken to be as noisy as the repeats that it is compared with.");
        }
        if (pairing.hasFixedRate()) {
            about(run -> run.hasFixedRate() && !run.metItsRate(), "averaged less than the fixed rate");
        }
        for (ComparedMeasure measure : ComparedMeasure.values()) {
            Double limit = pairing.limit(measure);
            Value value = pairing.get(measure);
            Double worst = measure.better() == ComparedMeasure.Better.HIGHER ? value.changeLow() : value.changeHigh();
            if (limit == null || value.regression()) {
                continue;
            }
            String whose = measure.noun() + " of " + pairing.side().label();
            if (value.finding() == Finding.UNKNOWN && (value.value() == null || !pairing.baseHas(measure))) {
                warnings.add("The limit on the " + whose + " was not checked, as a side lacks that figure.");
            } else if (value.findingText().equals(Value.INHERITED)) {
                warnings.add("The limit on the " + whose + " was not checked, as the data that the runs began with"
                        + " explains the difference. Fresh data for each gives them the same start.");
            } else if (value.isTooWide()) {
                warnings.add("A regression in the " + whose + " is not ruled out: there are " + Value.TOO_FEW + ".");
            } else if (worst != null && measure.loss(worst) > limit) {
                warnings.add("A regression is not shown, but not ruled out either: the " + whose
                        + " may have changed by " + Value.words(worst) + ". More repeats narrow that.");
            }
        }
    }
}
