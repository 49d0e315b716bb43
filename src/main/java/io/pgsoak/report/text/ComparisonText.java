package io.pgsoak.report.text;

import com.google.common.base.Strings;
import io.pgsoak.model.Format;
import io.pgsoak.report.compare.ComparedMeasure;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.compare.Comparison.Curve;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A comparison for a terminal. */
public final class ComparisonText {

    private static final String INDENT = "  ";

    private final Comparison comparison;
    private final Axis axis;
    private final StringBuilder text = new StringBuilder();

    private ComparisonText(Comparison comparison, Axis axis) {
        this.comparison = comparison;
        this.axis = axis;
    }

    public static String render(Comparison comparison, Axis axis) {
        return Paragraph.of("", comparison.conclusion()) + "\n"
                + new Document("", ComparisonDocument.evidence(comparison)).render()
                + overlays(comparison, axis);
    }

    /** The runs' curves, each in a line. */
    public static String overlays(Comparison comparison, Axis axis) {
        ComparisonText page = new ComparisonText(comparison, axis);
        page.overlay("Throughput", ComparedMeasure.Unit.TPS, Curve::tps);
        page.overlay("Latency p99", ComparedMeasure.Unit.MS, Curve::p99Millis);
        page.overlay("Bloat", ComparedMeasure.Unit.BYTES, Curve::bloatBytes);
        return page.text.toString();
    }

    private void overlay(
            String title, ComparedMeasure.Unit unit, Function<Curve, List<? extends @Nullable Double>> values) {
        List<Curve> curves = comparison.curves();
        double length = curves.stream()
                .flatMap(curve -> axis.positions(curve).stream())
                .mapToDouble(Number::doubleValue)
                .max()
                .orElse(0);
        if (length == 0) {
            return;
        }
        List<Sparkline> lines = curves.stream()
                .map(curve -> new Sparkline(axis.positions(curve), values.apply(curve), length))
                .toList();
        double top = lines.stream().mapToDouble(Sparkline::highest).max().orElse(0);
        if (top == 0) {
            return;
        }
        text.append('\n').append(title + ", 0 to " + unit.words(top) + ", over " + axis.words(length) + "\n");
        int width = curves.stream()
                .mapToInt(curve -> label(curve.side()).length())
                .max()
                .orElse(0);
        for (int i = 0; i < curves.size(); i++) {
            String label = Strings.padEnd(label(curves.get(i).side()), width, ' ');
            text.append((INDENT + label + INDENT + lines.get(i).render(top)).stripTrailing())
                    .append('\n');
        }
    }

    private String label(int side) {
        return Format.oneLine(comparison.sides().get(side).label());
    }
}
