package io.pgsoak.report.analyze.input;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes a file's periodic reports, tells its runs apart, and learns from each one's first rows how often they come. */
public final class PeriodicReports {
    private static final int ROWS_TO_LEARN_FROM = 500;
    private static final double MAX_VALUE = 1e18;
    private static final double LATEST_TIME = 1e11;

    private final FileSeries fileSeries;
    private final TimestampKind stamp;
    private final ValueKind measure;
    private final ValueKind failedMeasure;
    private final List<ReportRow> early = new ArrayList<>();
    private @Nullable TimestampAligner aligner;
    private @Nullable ReportRow last;
    private @Nullable ThroughputSeries ended;
    private @Nullable String abort;
    private double skipped;
    private double firstTime;
    private double lastGap;
    private double lastStep;
    private boolean afterHeader;

    public PeriodicReports(FileSeries fileSeries, TimestampKind stamp, ValueKind measure) {
        this(fileSeries, stamp, measure, measure);
    }

    /** For rows that give their failures in another way than their transactions. */
    public PeriodicReports(FileSeries fileSeries, TimestampKind stamp, ValueKind measure, ValueKind failedMeasure) {
        this.failedMeasure = failedMeasure;
        this.fileSeries = fileSeries;
        this.stamp = stamp;
        this.measure = measure;
    }

    /** Takes the row on the line last read. A value of NaN leaves its interval unknown. */
    public void add(double time, double value, ServiceFigures service) {
        LineReader lines = fileSeries.lines();
        if (value < 0 || value > MAX_VALUE || Math.abs(time) > LATEST_TIME) {
            throw lines.wrong("its time or its rate is out of all range", "Correct or remove that line.");
        }
        if (last != null && beginsRun(time, last)) {
            endRun();
        }
        if (last == null) {
            firstTime = time;
        } else if (time == last.time() && value == last.value() && value > 0) {
            lines.note("it repeats the row before it, and is left out");
            return;
        }
        lastGap = last == null ? 0 : time - last.time();
        afterHeader = false;
        last = new ReportRow(time, value, service, lines.number());
        if (aligner != null) {
            aligner.add(last);
        } else {
            early.add(last);
            if (early.size() == ROWS_TO_LEARN_FROM) {
                aligner = place();
            }
        }
    }

    /** Counts transactions of the last row that the tool never sent. NaN stands for none. */
    public void skip(double transactions) {
        skipped += transactions > 0 ? transactions : 0;
    }

    /** The tool has given up on the run of the last row, in these words. */
    public void abort(String line) {
        if (last != null) {
            abort = abort == null ? line : abort;
        } else if (ended != null) {
            ended.abort(line);
        }
    }

    /** A header has come again: a new run, unless the times go straight on, as on a new page. */
    public void header() {
        afterHeader = true;
    }

    /** Ends the run. Further rows begin another. */
    public void endRun() {
        if (last != null) {
            TimestampAligner placed = aligner == null ? place() : aligner;
            placed.finish();
            ended = placed.track();
            ended.abort(abort);
            ended.skip(skipped);
        }
        abort = null;
        skipped = 0;
        aligner = null;
        last = null;
    }

    private boolean beginsRun(double time, ReportRow before) {
        double gap = time - before.time();
        if (afterHeader) {
            return gap <= 0 || (lastGap > 0 && gap > 2 * lastGap);
        }
        boolean startsAgain = before.time() > firstTime && time <= firstTime + lastGap / 2;
        if (gap < 0 && stamp == TimestampKind.UNSTATED && !startsAgain) {
            throw fileSeries
                    .lines()
                    .wrong(
                            "its time is before that of line " + before.line(),
                            "Sort the rows by time, oldest first, or repeat the header where a new run begins.");
        }
        return gap < 0;
    }

    private TimestampAligner place() {
        ReportRow first = early.get(0);
        double[] gaps = IntStream.range(1, early.size())
                .mapToDouble(i -> early.get(i).time() - early.get(i - 1).time())
                .filter(gap -> gap > 0)
                .sorted()
                .toArray();
        if (gaps.length > 0) {
            lastStep = gaps[(gaps.length - 1) / 2];
        } else if (stamp != TimestampKind.START && first.time() > 0 && first.time() < TimeColumn.EARLIEST_EPOCH) {
            lastStep = first.time();
        } else if (lastStep == 0) {
            throw fileSeries
                    .lines()
                    .wrong(
                            first.line(),
                            "this is the run's only time, so the length of an interval is unknown",
                            "Give a longer recording.");
        }
        if (lastStep > (double) ThroughputSeries.MAX_SECONDS) {
            throw fileSeries.lines().wrong(first.line(), "the rows are more than ten years apart", "Check the times.");
        }
        boolean starts = stamp == TimestampKind.START
                || (stamp == TimestampKind.UNSTATED && measure != ValueKind.TOTAL && first.time() < lastStep / 2);
        TimestampAligner placed = new TimestampAligner(
                fileSeries, measure, failedMeasure, lastStep, starts, stamp == TimestampKind.REPORT);
        early.forEach(placed::add);
        early.clear();
        return placed;
    }
}
