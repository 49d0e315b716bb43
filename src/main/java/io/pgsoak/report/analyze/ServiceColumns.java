package io.pgsoak.report.analyze;

import io.pgsoak.model.Format;
import io.pgsoak.report.analyze.input.DecimalStyle;
import io.pgsoak.report.analyze.input.ServiceFigures;
import io.pgsoak.report.analyze.input.TableReader;
import io.pgsoak.report.analyze.input.ValueKind;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a table has its latency, its lag and its failures.
 *
 * @param failed the column, from 0; -1 for none
 */
record ServiceColumns(Time latency, Time lag, int failed, ValueKind failedMeasure) {
    static final ServiceColumns NONE = new ServiceColumns(Time.NONE, Time.NONE, -1, ValueKind.COUNT);

    private static final String LATENCY = "(lat|latency|response|response time)";
    private static final String MEAN = "(avg|average|mean)";
    /** A row of units under the header may repeat it. */
    private static final String UNIT =
            "( (in )?(us|\\u03bcs|\\u00b5s|usecs?|micro\\w*|ms|msecs?|milli\\w*|s|secs?|seconds?)){0,2}";
    /** The best first. A percentile has the same trend as the mean, and will do where there is none. */
    private static final List<String> LATENCIES = Stream.of(MEAN, "(median|p50)", "(p9\\d+|9\\d+th( percentile)?)")
            .map(kind -> "(" + kind + " " + LATENCY + "|" + LATENCY + " " + kind + ")" + UNIT)
            .toList();

    private static final String LAG = "(" + MEAN + " )?(schedule )?lag" + UNIT;
    private static final String FAILED = "(errs?|errors?|failed|failures?)";
    private static final Pattern MICROS = Pattern.compile(".* ([u\\u03bc\\u00b5]s|usecs?|micro\\w*)");
    private static final Pattern MILLIS = Pattern.compile(".* (ms|msecs?|milli\\w*)");
    private static final Pattern SECONDS = Pattern.compile(".* (s|secs?|seconds?)");

    private static final Pattern WITH_UNIT = Pattern.compile("(.{0,48}\\d) ?([mu\\u03bc\\u00b5]?s)");

    /** A column of times, or -1 for none, and the seconds in the unit of those cells that name none. */
    record Time(int column, double unitSeconds) {
        static final Time NONE = new Time(-1, 1);

        double seconds(List<String> cells, DecimalStyle decimal) {
            String cell = TableReader.cell(cells, column);
            Matcher withUnit = cell.endsWith("s") ? WITH_UNIT.matcher(cell) : null;
            return withUnit != null && withUnit.matches()
                    ? decimal.parse(withUnit.group(1)) * unitOf(" " + withUnit.group(2))
                    : number(cells, column, decimal) * unitSeconds;
        }
    }

    /** Finds them by the header. Takes where remarks go, on columns that are in doubt and so are not read. */
    static ServiceColumns of(TableReader table, DecimalStyle decimal, Consumer<String> notes) {
        int latency = Stream.concat(
                        Stream.of(LATENCIES.get(0), LATENCY + UNIT),
                        LATENCIES.stream().skip(1))
                .mapToInt(table::column)
                .filter(column -> column >= 0)
                .findFirst()
                .orElse(-1);
        int perSecond = table.column(FAILED + "(/| per )s(ec|econd)?");
        int count = table.column(FAILED);
        if (perSecond < 0 && count >= 0 && onlyRises(table, count, decimal)) {
            notes.accept("column " + Format.quote(table.names().get(count))
                    + " never falls, so it may be a running total, and is not judged");
            count = -1;
        }
        return new ServiceColumns(
                time(table, latency, notes),
                time(table, table.column(LAG), notes),
                perSecond >= 0 ? perSecond : count,
                perSecond >= 0 ? ValueKind.SECOND : ValueKind.COUNT);
    }

    ServiceFigures read(List<String> cells, DecimalStyle decimal) {
        return new ServiceFigures(
                latency.seconds(cells, decimal), lag.seconds(cells, decimal), number(cells, failed, decimal));
    }

    /** NaN if the row has no such cell, or no number in it. */
    static double whole(List<String> cells, int column) {
        return number(cells, column, DecimalStyle.WHOLE);
    }

    private static double number(List<String> cells, int column, DecimalStyle decimal) {
        String cell = TableReader.cell(cells, column);
        return cell.isEmpty() ? Double.NaN : decimal.parse(cell);
    }

    private static Time time(TableReader table, int column, Consumer<String> notes) {
        if (column < 0) {
            return Time.NONE;
        }
        String name = table.names().get(column);
        double unit = unitOf(name);
        if (Double.isNaN(unit)
                && table.sample().stream()
                        .noneMatch(cells -> WITH_UNIT
                                .matcher(TableReader.cell(cells, column))
                                .matches())) {
            notes.accept("column " + Format.quote(name) + " names no unit, such as ms, and is not judged");
        }
        return new Time(column, unit);
    }

    /** The seconds in the unit with which some words end; NaN if they end in none. */
    private static double unitOf(String words) {
        if (MILLIS.matcher(words).matches()) {
            return 1e-3;
        }
        if (MICROS.matcher(words).matches()) {
            return 1e-6;
        }
        return SECONDS.matcher(words).matches() ? 1 : Double.NaN;
    }

    private static boolean onlyRises(TableReader table, int column, DecimalStyle decimal) {
        double[] values = table.sample().stream()
                .mapToDouble(cells -> number(cells, column, decimal))
                .filter(Double::isFinite)
                .toArray();
        return values.length > 1
                && values[values.length - 1] > values[0]
                && IntStream.range(1, values.length).allMatch(i -> values[i] >= values[i - 1]);
    }
}
