package io.pgsoak.report.analyze;

import io.pgsoak.report.analyze.input.ServiceFigures;
import io.pgsoak.report.analyze.input.ThroughputSeries;

/** A run without the first and last intervals that its load filled only in part. */
final class WholeIntervals {
    /** A shorter run would have nothing left. */
    private static final int MIN_INTERVALS = 3;

    private final ThroughputSeries run;
    private final long from;
    private final long to;

    WholeIntervals(ThroughputSeries run, PartialEnds ends) {
        this.run = run;
        var edges = new ThroughputSeries.Visitor() {
            int seen;
            int firstSeconds;
            double firstRate;
            double secondRate;
            int lastSeconds;
            double lastRate;
            double rateBefore;

            @Override
            public void interval(long start, int seconds, double rate, ServiceFigures service) {
                seen++;
                if (seen == 1) {
                    firstSeconds = seconds;
                    firstRate = rate;
                } else if (seen == 2) {
                    secondRate = rate;
                }
                rateBefore = lastRate;
                lastSeconds = seconds;
                lastRate = rate;
            }
        };
        if (ends != PartialEnds.NEITHER && run.intervals() >= MIN_INTERVALS) {
            run.forEach(edges);
        }
        boolean first = edges.seen > 0 && ends.isFirstPartial(edges.firstSeconds, edges.firstRate, edges.secondRate);
        boolean last = edges.seen > 0 && ends.isLastPartial(edges.lastSeconds, edges.lastRate, edges.rateBefore);
        from = run.start() + (first ? edges.firstSeconds : 0);
        to = run.end() - (last ? edges.lastSeconds : 0);
    }

    /** With its ends. */
    ThroughputSeries run() {
        return run;
    }

    long partialSeconds() {
        return from - run.start() + run.end() - to;
    }

    void forEach(ThroughputSeries.Visitor visitor) {
        run.forEach((start, seconds, rate, service) -> {
            if (start >= from && start < to) {
                visitor.interval(start, seconds, rate, service);
            }
        });
    }
}
