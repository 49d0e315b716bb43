package io.pgsoak.report.text;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import io.pgsoak.model.Format;
import io.pgsoak.report.compare.ComparedMeasure;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.compare.Comparison.Curve;
import io.pgsoak.report.compare.Comparison.Value;
import io.pgsoak.report.compare.ComparisonMethod;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A comparison for a terminal. */
public final class ComparisonText {

    private static final String INDENT = "  ";
    private static final String UNKNOWN = "-";

    private final Comparison comparison;
    private final Axis axis;
    private final StringBuilder text = new StringBuilder();

    private ComparisonText(Comparison comparison, Axis axis) {
        this.comparison = comparison;
        this.axis = axis;
    }

    public static String render(Comparison comparison, Axis axis) {
        ComparisonText page = new ComparisonText(comparison, axis);
        page.paragraph("", comparison.conclusion());
        page.warnings();
        page.runs();
        page.measures();
        page.text.append('\n');
        page.paragraph("", comparison.methodText());
        page.differences();
        page.overlay("Throughput", ComparedMeasure.Unit.TPS, Curve::tps);
        page.overlay("Latency p99", ComparedMeasure.Unit.MS, Curve::p99Millis);
        page.overlay("Bloat", ComparedMeasure.Unit.BYTES, Curve::bloatBytes);
        return page.text.toString();
    }

    private void warnings() {
        if (!comparison.warnings().isEmpty()) {
            text.append("\nWarnings\n");
            comparison.warnings().forEach(warning -> paragraph(INDENT + "! ", warning));
        }
    }

    private void runs() {
        if (comparison.method() == ComparisonMethod.PAIRED_SLICES) {
            return;
        }
        TextTable table = new TextTable("lllrll", "Side", "Run", "Verdict", "Time", "Server", "Workload");
        for (Comparison.SideView side : comparison.sides()) {
            String label = side.label();
            for (Comparison.RunView run : side.runs()) {
                table.row(
                        label,
                        run.id(),
                        run.verdict().label(),
                        Format.seconds(run.seconds()),
                        run.serverVersion(),
                        run.workload());
                label = "";
            }
        }
        text.append('\n').append(table.render(INDENT));
    }

    private void measures() {
        TextTable table = new TextTable("llrrll", "Measure", "Side", "Value", "Change", "Interval", "Finding");
        for (Comparison.Row row : comparison.measures()) {
            if (row.values().stream().map(Value::value).allMatch(Objects::isNull)) {
                table.row(row.title(), "", UNKNOWN, "", "", "not measured");
                continue;
            }
            for (int side = 0; side < row.values().size(); side++) {
                Value value = row.values().get(side);
                Double amount = value.value();
                Double change = value.change();
                table.row(
                        side == 0 ? row.title() : "",
                        label(side),
                        amount == null ? UNKNOWN : row.unit().words(amount),
                        change == null ? "" : Value.words(change),
                        value.range(),
                        (side == 0 ? "" : value.finding().label().replace('_', ' '))
                                + (value.regression() ? ": REGRESSION" : ""));
            }
        }
        text.append('\n').append(table.render(INDENT));
    }

    private void differences() {
        if (comparison.differences().isEmpty()) {
            text.append("\nSettings, versions and hardware are the same.\n");
            return;
        }
        TextTable table = new TextTable(
                "l".repeat(comparison.sides().size() + 1),
                Stream.concat(
                                Stream.of("What differs"),
                                comparison.sides().stream().map(Comparison.SideView::label))
                        .toArray(String[]::new));
        for (Comparison.Difference difference : comparison.differences()) {
            table.row(Stream.concat(
                            Stream.of(difference.what()),
                            difference.values().stream().map(value -> requireNonNullElse(value, UNKNOWN)))
                    .toArray(String[]::new));
        }
        text.append('\n').append(table.render(INDENT));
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

    private void paragraph(String lead, String sentences) {
        text.append(Paragraph.of(lead, sentences));
    }
}
