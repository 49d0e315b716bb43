package io.pgsoak.report.analyze.input;

import io.pgsoak.model.SoakException;
import org.jspecify.annotations.Nullable;

/** Puts one run's reports on whole seconds, through the jitter and the drift of their times. */
final class TimestampAligner {
    /** A report that comes within so many steps of the last follows on from it. */
    private static final double LATE = 1.5;
    /** Reports that come more often than this, in seconds, are summed. */
    private static final double SUB_SECOND = 0.95;

    private static final double MAX_RATE = 1e15;

    private final LineReader lines;
    private final ValueKind measure;
    private final ValueKind failedMeasure;
    private final double step;
    private final double shift;
    private final boolean coversDelay;
    private final ThroughputSeries series;
    private @Nullable ReportRow last;
    private double phase;
    private long end;
    private double transactions;
    private double covered;
    private ServiceSums service = new ServiceSums(1);

    /**
     * @param step the usual time between reports
     * @param starts whether a row's time is the start of its interval
     * @param coversDelay whether a late report speaks for all the time since the last one
     */
    TimestampAligner(
            FileSeries fileSeries,
            ValueKind measure,
            ValueKind failedMeasure,
            double step,
            boolean starts,
            boolean coversDelay) {
        this.lines = fileSeries.lines();
        this.measure = measure;
        this.failedMeasure = failedMeasure;
        this.step = step;
        this.shift = starts ? step : 0;
        this.coversDelay = coversDelay;
        series = fileSeries.begin((int) Math.max(1, Math.round(step)));
    }

    ThroughputSeries track() {
        return series;
    }

    void add(ReportRow row) {
        double gap = last == null ? step : row.time() - last.time();
        double previous = last == null ? Double.NaN : last.value();
        // A long silence before an ordinary rate is lines that were lost, and not a client that was held up.
        boolean heldUp = coversDelay && row.value() * gap <= LATE * previous * step;
        boolean follows = gap <= LATE * step || heldUp || measure == ValueKind.TOTAL;
        double seconds = follows && gap > 0 ? gap : step;
        double rate = measure.rate(row.value(), previous, seconds);
        if (rate > MAX_RATE || seconds > (double) ThroughputSeries.MAX_SECONDS) {
            throw lines.wrong(row.line(), "its time or its rate is out of all range", "Correct or remove that line.");
        }
        ServiceFigures figures = new ServiceFigures(
                row.service().latencySeconds(),
                row.service().lagSeconds(),
                failedMeasure.rate(row.service().failed(), Double.NaN, seconds));
        if (step < SUB_SECOND) {
            sum(row, gap, seconds, rate, figures);
        } else {
            snap(row, gap, follows, rate, figures);
        }
        last = row;
    }

    void finish() {
        // A second that is mostly unknown is unknown.
        if (covered > 0.499) {
            series.add(end - 1, 1, transactions / covered, service.get(0, transactions, covered));
        }
        transactions = 0;
        covered = 0;
        service = new ServiceSums(1);
    }

    private void snap(ReportRow row, double gap, boolean follows, double rate, ServiceFigures figures) {
        int usual = series.step();
        if (last == null) {
            end = Math.round(row.time() + shift) - usual;
            phase = row.time() + shift - (double) (end + usual);
        }
        double time = row.time() + shift - phase;
        double lateness = time - (double) (end + usual);
        // Clocks that show whole seconds show one twice now and then, and skip the next.
        boolean onTime = lateness < 0.999 && (usual == 1 ? lateness >= -1 : lateness > -0.999);
        long to = onTime ? end + usual : Math.round(time);
        if (to <= end) {
            if (gap == 0) {
                throw repeated(row);
            }
            lines.note(row.line(), "it falls in the same second as the row before it, and is left out");
            return;
        }
        long from = follows ? end : Math.max(end, to - usual);
        if (!Double.isNaN(rate)) {
            series.add(from, (int) (to - from), rate, figures);
        }
        end = to;
    }

    private void sum(ReportRow row, double gap, double seconds, double rate, ServiceFigures figures) {
        if (gap == 0) {
            throw repeated(row);
        }
        double to = row.time() + shift;
        if (last == null) {
            end = Long.MIN_VALUE;
        }
        for (double from = to - seconds; from < to && !Double.isNaN(rate); ) {
            long secondEnd = Math.max(end, (long) Math.floor(from) + 1);
            if (secondEnd != end) {
                finish();
                end = secondEnd;
            }
            double part = Math.min(to, (double) end) - from;
            transactions += rate * part;
            service.add(0, rate * part, figures, figures.failed() * part);
            covered += part;
            from = (double) end;
        }
    }

    private SoakException repeated(ReportRow row) {
        return lines.wrong(
                row.line(),
                "it has the same time as the row before it",
                "If the file mixes several series, give each as a file of its own: they are summed.");
    }
}
