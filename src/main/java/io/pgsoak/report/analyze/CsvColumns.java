package io.pgsoak.report.analyze;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.analyze.input.DayNumbers;
import io.pgsoak.report.analyze.input.DecimalStyle;
import io.pgsoak.report.analyze.input.FileSeries;
import io.pgsoak.report.analyze.input.LineReader;
import io.pgsoak.report.analyze.input.PeriodicReports;
import io.pgsoak.report.analyze.input.TableReader;
import io.pgsoak.report.analyze.input.TimeColumn;
import io.pgsoak.report.analyze.input.TimestampKind;
import io.pgsoak.report.analyze.input.ValueKind;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out which columns of a plain table hold the time and the rate, and in what units, or asks. */
final class CsvColumns {
    private static final Pattern TIME = words(
            "time|times|timestamp|datetime|date|ts|t|epoch|elapsed|sec|secs|seconds?|minutes?|interval|clock|offset|stamp");
    private static final Pattern PER_MINUTE = words("tpm|tpmc|tpmtotal|nopm|[qro]pm|per min(ute)?|\\w*/m(in|inute)?");
    private static final Pattern PER_SECOND = words("\\w*[tqro]ps|eps|per sec(ond)?|\\w*/s(ec|econd)?|throughput|rate");
    private static final Pattern COUNT =
            words("count|cnt|transactions|txns?|tx|trx|xacts?|commits?|requests|operations|queries|events|numtrans");
    /** The likeliest first. */
    private static final List<Pattern> RATES = List.of(
            words("tps|(transactions|txns?|tx|trx|commits)(/| per )s(ec|econd)?"),
            words("throughput|tput|thpt"),
            words("tpm|tpmtotal"),
            PER_MINUTE,
            PER_SECOND,
            COUNT);

    private static final Pattern OTHER = words(
            "err\\w*|fail\\w*|abort\\w*|retr\\w+|reconn\\w*|rollbacks?|lat|latency|response"
                    + "|p\\d+|stddev|cpu|mem|memory|\\w*bytes\\S*|[kmg]i?b(/s)?|threads?|thds|clients?|target|hit|ms|%");
    private static final Map<TimeColumn.Unit, Pattern> UNITS = Map.of(
            TimeColumn.Unit.US, words("us|\\u03bcs|usecs?|micros|microseconds?"),
            TimeColumn.Unit.MS, words("ms|msecs?|millis|milliseconds?"),
            TimeColumn.Unit.MIN, words("mins?|minutes?"),
            TimeColumn.Unit.H, words("h|hrs?|hours?"));
    private static final int MIN_TO_SHOW_A_TOTAL = 8;

    private final TableReader table;
    private final FormatHints hints;
    private final List<List<String>> rows;
    private final int width;
    private final int time;

    private CsvColumns(TableReader table, FormatHints hints, List<List<String>> sample, int time) {
        this.table = table;
        this.hints = hints;
        this.time = time;
        rows = sample.stream()
                .filter(cells -> TimeColumn.isTime(TableReader.cell(cells, time)))
                .toList();
        width = table.names().isEmpty() ? rows.get(0).size() : table.names().size();
    }

    /** Empty if the table has no column of times. */
    static Optional<CsvColumns> of(TableReader table, FormatHints hints) {
        List<List<String>> sample = table.sample().stream()
                .filter(cells -> cells.size() <= table.names().size() || RateCsv.isRow(table.layout(), cells))
                .filter(cells -> cells.stream().anyMatch(TimeColumn::isTime))
                .toList();
        List<String> names = table.names();
        List<Integer> named = IntStream.range(0, names.size())
                .filter(column -> TIME.matcher(names.get(column)).find() && !namesRate(names.get(column)))
                .boxed()
                .toList();
        String chosen = hints.timeColumn();
        List<Integer> candidates = chosen != null ? List.of(find(table, chosen)) : named.isEmpty() ? List.of(0) : named;
        return candidates.stream()
                .filter(column ->
                        2 * cells(sample, column).filter(TimeColumn::isTime).count() > sample.size())
                .min(Comparator.comparing(column -> !rises(sample, column)))
                .map(column -> new CsvColumns(table, hints, sample, column));
    }

    static boolean namesRate(String name) {
        return RATES.stream().anyMatch(rate -> rate.matcher(name).find());
    }

    void read(LineReader lines, FileSeries fileSeries) {
        int value = valueColumn(lines);
        DecimalStyle decimal = decimal(lines, value);
        List<String> stamps = cells(rows, time).toList();
        TimeColumn.DateOrder order = Optional.ofNullable(hints.dateOrder())
                .or(() -> TimeColumn.orderOf(stamps))
                .orElseThrow(() -> wrong(
                        lines,
                        "it is unclear whether " + Format.quote(stamps.get(0)) + " begins with the day or the month",
                        "Say which with --date-order dmy or --date-order mdy."));
        TimeColumn.Unit unit = hints.timeUnit() != null
                ? hints.timeUnit()
                : Arrays.stream(TimeColumn.Unit.values())
                        .filter(each -> UNITS.containsKey(each)
                                && UNITS.get(each).matcher(name(time)).find())
                        .findFirst()
                        .orElse(null);
        DayNumbers days = new DayNumbers(stamps, decimal);
        if (unit == null && days.areLikely()) {
            unit = TimeColumn.Unit.D;
            lines.note(
                    firstLine(lines),
                    Format.quote(stamps.get(0)) + " is taken to be a spreadsheet's day number; see --time-unit");
        }
        if (unit == TimeColumn.Unit.D && days.areTooCoarse()) {
            throw wrong(
                    lines,
                    "its times, such as " + Format.quote(stamps.get(0))
                            + ", are a spreadsheet's day numbers, and do not tell each row's second",
                    "Format the column as a date with seconds, and save the file again.");
        }
        ServiceColumns service = ServiceColumns.of(table, decimal, note -> lines.note(firstLine(lines), note));
        new RateRows(
                        lines,
                        new PeriodicReports(
                                fileSeries,
                                TimestampKind.UNSTATED,
                                measure(lines, value, decimal),
                                service.failedMeasure()),
                        new RateRows.Columns(time, value, width, service),
                        new TimeColumn(decimal, unit, order),
                        decimal)
                .read(table, cells -> cells);
    }

    private int valueColumn(LineReader lines) {
        String chosen = hints.rateColumn();
        if (chosen != null) {
            int column = find(table, chosen);
            if (column < 0 || column >= width || column == time) {
                throw wrong(lines, "it has no column " + Format.quote(chosen) + " beside its times", choices());
            }
            return column;
        }
        List<Integer> numeric = IntStream.range(0, width)
                .filter(column -> column != time && cells(rows, column).anyMatch(DecimalStyle::isNumber))
                .filter(column -> !OTHER.matcher(name(column)).find())
                .boxed()
                .toList();
        List<Integer> best = RATES.stream()
                .flatMap(rate -> Stream.of(rate.asMatchPredicate(), rate.asPredicate()))
                .map(test -> numeric.stream()
                        .filter(column -> test.test(name(column)))
                        .toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(numeric);
        if (best.size() != 1) {
            throw wrong(
                    lines,
                    best.isEmpty() ? "no column looks like a rate" : "it is unclear which column holds the rate",
                    choices());
        }
        return best.get(0);
    }

    private String choices() {
        return "Choose with --rate-column and --time-column, by number (1 to " + width + ")"
                + (table.names().isEmpty()
                        ? "."
                        : " or name: "
                                + table.names().stream()
                                        .limit(20)
                                        .map(Format::quote)
                                        .collect(Collectors.joining(", ")) + ".");
    }

    private DecimalStyle decimal(LineReader lines, int value) {
        Optional<DecimalStyle> known = Optional.ofNullable(hints.decimal())
                .or(() -> DecimalStyle.shownBy(cells(rows, value)))
                .or(() -> DecimalStyle.shownBy(rows.stream().flatMap(List::stream)));
        if (known.isPresent() || table.layout().separator() != ';') {
            return known.orElse(DecimalStyle.UNSURE);
        }
        // Semicolons come from where a point may group thousands. Three decimals in every row are decimals.
        Optional<String> doubtful =
                cells(rows, value).filter(DecimalStyle::isAmbiguous).findFirst();
        if (doubtful.isPresent() && cells(rows, value).anyMatch(cell -> cell.matches("\\d+"))) {
            throw wrong(
                    lines,
                    "it is unclear whether the mark in " + Format.quote(doubtful.get())
                            + " is for decimals or thousands",
                    "Say which mark is for decimals with --decimal point or --decimal comma.");
        }
        doubtful.ifPresent(cell -> lines.note(
                firstLine(lines), "the mark in " + Format.quote(cell) + " is taken to be for decimals; see --decimal"));
        return doubtful.filter(cell -> cell.contains(",")).isPresent() ? DecimalStyle.COMMA : DecimalStyle.UNSURE;
    }

    private ValueKind measure(LineReader lines, int value, DecimalStyle decimal) {
        String name = name(value);
        if (hints.rateUnit() != null) {
            return hints.rateUnit();
        }
        if (PER_MINUTE.matcher(name).find()) {
            return ValueKind.MINUTE;
        }
        if (PER_SECOND.matcher(name).find()) {
            return ValueKind.SECOND;
        }
        double[] values = cells(rows, value)
                .mapToDouble(decimal::parse)
                .filter(Double::isFinite)
                .toArray();
        long rises = IntStream.range(1, values.length)
                .filter(i -> values[i] > values[i - 1])
                .count();
        if (rises >= Math.max(MIN_TO_SHOW_A_TOTAL, values.length / 2)
                && IntStream.range(1, values.length).allMatch(i -> values[i] >= values[i - 1])) {
            throw wrong(
                    lines,
                    "column " + (value + 1) + " only ever rises, like a running total",
                    "Say what it is with --rate-unit total, count, second or minute.");
        }
        return COUNT.matcher(name).find() ? ValueKind.COUNT : ValueKind.SECOND;
    }

    private SoakException wrong(LineReader lines, String problem, String hint) {
        return lines.wrong(firstLine(lines), problem, hint);
    }

    private long firstLine(LineReader lines) {
        return lines.number() + table.firstLine() + (table.names().isEmpty() ? 1 : 0);
    }

    private String name(int column) {
        return TableReader.cell(table.names(), column);
    }

    private static int find(TableReader table, String chosen) {
        return chosen.matches("\\d{1,5}")
                ? Integer.parseInt(chosen) - 1
                : table.names().indexOf(TableReader.names(List.of(chosen)).get(0));
    }

    private static boolean rises(List<List<String>> rows, int column) {
        TimeColumn times = new TimeColumn(DecimalStyle.UNSURE, null, TimeColumn.DateOrder.DMY);
        double[] values = cells(rows, column).mapToDouble(times::parse).toArray();
        return IntStream.range(1, values.length)
                        .filter(i -> values[i] > values[i - 1])
                        .count()
                > 0.8 * (values.length - 1);
    }

    private static Stream<String> cells(List<List<String>> rows, int column) {
        return rows.stream().map(cells -> TableReader.cell(cells, column));
    }

    private static Pattern words(String choices) {
        return Pattern.compile("(?<![^ ])(?:" + choices + ")(?![^ ])");
    }
}
