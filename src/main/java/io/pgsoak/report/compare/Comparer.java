package io.pgsoak.report.compare;

import static com.google.common.base.Preconditions.checkArgument;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Puts a comparison together. */
public final class Comparer {
    private Comparer() {}

    /** Takes the sides that a {@link ComparisonGroups} gives. */
    public static Comparison compare(List<Side> sides, CompareOptions options) {
        checkArgument(sides.size() > 1, "a comparison needs two sides");
        if (!options.prices().isEmpty() && options.prices().size() != sides.size()) {
            throw SoakException.badInput(
                    "There are " + sides.size() + " sides, but "
                            + Format.count(options.prices().size(), "price") + ".",
                    "Give one price for each side, in their order.");
        }
        List<SideComparison> all = IntStream.range(0, sides.size())
                .mapToObj(index -> new SideComparison(sides, index, options))
                .toList();
        List<SideComparison> others = all.subList(1, all.size());
        boolean sliced = options.method() == ComparisonMethod.PAIRED_SLICES;
        List<Comparison.Row> rows = Arrays.stream(ComparedMeasure.values())
                .map(measure -> new Comparison.Row(
                        measure,
                        measure.title(),
                        measure.unit(),
                        measure.better(),
                        all.stream().map(pairing -> pairing.get(measure)).toList()))
                .filter(row -> (row.name() != ComparedMeasure.PER_DOLLAR && !sliced)
                        || row.values().stream().anyMatch(value -> value.value() != null))
                .toList();
        List<Comparison.Difference> differences = Differences.between(sides);
        return new Comparison(
                Conclusion.of(others),
                rows.stream().flatMap(row -> row.values().stream()).anyMatch(Comparison.Value::regression),
                options.method(),
                options.method().describe(),
                Warnings.of(sides, others, sliced),
                sides.stream()
                        .map(side -> sliced ? new Comparison.SideView(side.label(), List.of()) : view(side))
                        .toList(),
                rows,
                differences,
                Setup.shared(sides, differences),
                IntStream.range(0, sliced ? 0 : sides.size())
                        .boxed()
                        .flatMap(index -> sides.get(index).runs().stream().map(run -> curve(index, run)))
                        .toList());
    }

    private static Comparison.SideView view(Side side) {
        return new Comparison.SideView(
                side.label(),
                side.runs().stream()
                        .map(run -> new Comparison.RunView(
                                run.id(),
                                run.label().orElse(null),
                                run.workload(),
                                run.target(),
                                run.serverVersion(),
                                run.verdict(),
                                run.seconds(),
                                run.transactions(),
                                run.events()))
                        .toList());
    }

    private static Comparison.Curve curve(int side, ComparedRun run) {
        OverlayCurves curves = run.curve();
        return new Comparison.Curve(
                side,
                run.id(),
                curves.seconds(),
                curves.transactions(),
                curves.tps(),
                curves.p99Millis(),
                curves.sizeBytes(),
                curves.bloatBytes(),
                curves.walBytesPerSecond());
    }
}
