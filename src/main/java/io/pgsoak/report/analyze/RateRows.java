package io.pgsoak.report.analyze;

import com.google.common.base.CharMatcher;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.analyze.input.DecimalStyle;
import io.pgsoak.report.analyze.input.LineReader;
import io.pgsoak.report.analyze.input.PeriodicReports;
import io.pgsoak.report.analyze.input.TableReader;
import io.pgsoak.report.analyze.input.TimeColumn;
import java.util.List;
import java.util.function.UnaryOperator;

/** Reads a table that has a time and a value in each row, and tells a damaged row from a line of other text. */
final class RateRows {
    /** Cutting a digit off leaves a tenth. */
    private static final double CUT_SHARE = 0.2;

    /** Where the two are, from 0, how many columns there are, and where the rest is. */
    record Columns(int time, int value, int width, ServiceColumns service) {
        Columns(int time, int value, int width) {
            this(time, value, width, ServiceColumns.NONE);
        }
    }

    private final LineReader lines;
    private final PeriodicReports reports;
    private final Columns columns;
    private final TimeColumn times;
    private final DecimalStyle decimal;
    private double lastBusy;
    private int lastWidth;

    RateRows(LineReader lines, PeriodicReports reports, Columns columns, TimeColumn times, DecimalStyle decimal) {
        this.lines = lines;
        this.reports = reports;
        this.columns = columns;
        this.times = times;
        this.decimal = decimal;
    }

    /** Each row first passes through {@code repair}. */
    void read(TableReader table, UnaryOperator<List<String>> repair) {
        table.read(lines, new TableReader.Rows() {
            @Override
            public void row(List<String> cells) {
                add(repair.apply(cells));
            }

            @Override
            public void header() {
                reports.header();
            }
        });
        reports.endRun();
    }

    private void add(List<String> cells) {
        String timeCell = TableReader.cell(cells, columns.time());
        String valueCell = TableReader.cell(cells, columns.value());
        double time = times.parse(timeCell);
        double value = decimal.parse(valueCell);
        if (Double.isNaN(time)) {
            withoutTime(timeCell, cells.size() == columns.width() && DecimalStyle.isNumber(valueCell));
        } else if (isCut(cells, value)) {
            lines.note("the last line seems to be cut short, and is left out");
        } else if (Double.isNaN(value) && !DecimalStyle.isMissing(valueCell)) {
            withoutValue(valueCell, cells.size());
        } else if (cells.size() > columns.width()) {
            throw lines.wrong(
                    "it has " + cells.size() + " cells, where the table has " + columns.width() + " columns",
                    "If its numbers hold commas, save the file with semicolons, tabs or quotes.");
        } else {
            if (Double.isNaN(value)) {
                lines.note("its rate is " + (valueCell.isEmpty() ? "empty" : Format.quote(valueCell))
                        + ", so its interval is left out");
            }
            reports.add(time, value, columns.service().read(cells, decimal));
            lastBusy = value > 0 ? value : lastBusy;
            lastWidth = cells.size();
        }
    }

    /** A line that ends in its value may have lost digits, and only the size of the value can show it. */
    private boolean isCut(List<String> cells, double value) {
        return lines.mayBeCut()
                && cells.size() <= Math.max(columns.time(), columns.value()) + 1
                && (cells.size() < lastWidth || Double.isNaN(value) || (value > 0 && value < CUT_SHARE * lastBusy));
    }

    private void withoutTime(String cell, boolean hasValue) {
        if (hasValue && CharMatcher.inRange('0', '9').matchesAnyOf(cell)) {
            if (DecimalStyle.isAmbiguous(cell)) {
                throw ambiguous(cell);
            }
            lines.damaged(Format.quote(cell) + " is not a time");
        } else if (hasValue) {
            lines.note("it has " + (cell.isEmpty() ? "no time" : Format.quote(cell) + " for a time")
                    + ", and is left out");
        }
    }

    private void withoutValue(String cell, int width) {
        if (DecimalStyle.isNumber(cell)) {
            throw ambiguous(cell);
        }
        // A line of a log may begin with a time too, but it goes on in words.
        boolean sentence = CharMatcher.is(' ').countIn(cell) > 1;
        if (width == columns.width() && !sentence) {
            throw lines.wrong(Format.quote(cell) + " is not a rate", "Write a plain number, or leave the cell empty.");
        }
        lines.note("it has " + Format.quote(cell) + " for a rate, and is left out");
    }

    private SoakException ambiguous(String cell) {
        return lines.wrong(
                "it is unclear which mark in " + Format.quote(cell) + " is for decimals",
                "Write all numbers one way, and say which with --decimal point or --decimal comma.");
    }
}
