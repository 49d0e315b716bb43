package io.pgsoak.report.analyze;

import io.pgsoak.report.analyze.input.ServiceFigures;
import io.pgsoak.report.analyze.input.ThroughputSeries;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The totals of some runs, and the mean and the spread of their rate, with each whole interval weighed by its length. */
final class RecordedTotals implements ThroughputSeries.Visitor {
    /** Times have been through several sums of floats. */
    private static final MathContext TIME_DIGITS = new MathContext(5);

    private long seconds;
    private long zeroSeconds;
    private double mean;
    private double squares;

    private long partialSeconds;
    private double transactions;
    private double failed;
    private boolean hasFailed;
    private final Mean latency = new Mean();
    private final Mean lag = new Mean();

    /** Of times, over the transactions that have one. */
    private static final class Mean {
        private double transactions;
        private double seconds;

        void add(double count, double meanSeconds) {
            if (!Double.isNaN(meanSeconds)) {
                transactions += count;
                seconds += count * meanSeconds;
            }
        }

        @Nullable
        Double millis() {
            return transactions > 0
                    ? Double.valueOf(BigDecimal.valueOf(1000 * seconds / transactions)
                            .round(TIME_DIGITS)
                            .doubleValue())
                    : null;
        }
    }

    static RecordedTotals of(List<WholeIntervals> runs) {
        RecordedTotals figures = new RecordedTotals();
        for (WholeIntervals run : runs) {
            run.forEach(figures);
            run.run().forEach(figures::count);
            figures.partialSeconds += run.partialSeconds();
        }
        return figures;
    }

    @Override
    public void interval(long start, int length, double rate, ServiceFigures service) {
        latency.add(rate * length, service.latencySeconds());
        lag.add(rate * length, service.lagSeconds());
        seconds += length;
        zeroSeconds += rate == 0 ? length : 0;
        double deviation = rate - mean;
        mean += deviation * (length / (double) seconds);
        squares += length * deviation * (rate - mean);
    }

    private void count(long start, int length, double rate, ServiceFigures service) {
        transactions += rate * length;
        if (!Double.isNaN(service.failed())) {
            failed += service.failed() * length;
            hasFailed = true;
        }
    }

    /** Of all intervals. */
    long seconds() {
        return seconds + partialSeconds;
    }

    long partialSeconds() {
        return partialSeconds;
    }

    long transactions() {
        return Math.round(transactions);
    }

    @Nullable
    Long failed() {
        return hasFailed ? Long.valueOf(Math.round(failed)) : null;
    }

    @Nullable
    Double latencyMillis() {
        return latency.millis();
    }

    @Nullable
    Double lagMillis() {
        return lag.millis();
    }

    Analysis.Throughput throughput() {
        Double cv =
                mean > 0 ? Double.valueOf(rounded(Math.sqrt(Math.max(0, squares) / (double) seconds) / mean)) : null;
        return new Analysis.Throughput(rounded(mean), cv, zeroSeconds);
    }

    /** To the digits that a track holds. */
    private static double rounded(double value) {
        return BigDecimal.valueOf(value).round(MathContext.DECIMAL32).doubleValue();
    }
}
