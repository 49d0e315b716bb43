package io.pgsoak.report.analyze.input;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Sums the parts of a run, such as the logs of its threads, on one time line. */
public final class SeriesMerger {
    private SeriesMerger() {}

    /** Sums the dated tracks that overlap in time. The others are runs of their own. */
    public static List<ThroughputSeries> sumOverlapping(List<ThroughputSeries> allSeries, MemoryBudget budget) {
        List<ThroughputSeries> runs = new ArrayList<>();
        List<ThroughputSeries> together = new ArrayList<>();
        long end = Long.MIN_VALUE;
        for (ThroughputSeries series : allSeries.stream()
                .sorted(Comparator.comparingLong(ThroughputSeries::start))
                .toList()) {
            // One run may begin in the interval in which another ends.
            if (!together.isEmpty()
                    && series.start() >= end - series.step()
                    && series.start() > together.get(0).start() + series.step()) {
                runs.add(sum(together, budget));
                together.clear();
            }
            together.add(series);
            end = Math.max(end, series.end());
        }
        runs.add(sum(together, budget));
        return runs;
    }

    /** A part adds nothing before it begins or after it ends, but time that is unknown within it is unknown in all. */
    public static ThroughputSeries sum(List<ThroughputSeries> parts, MemoryBudget budget) {
        ThroughputSeries first = Collections.min(parts, Comparator.comparingLong(ThroughputSeries::start));
        if (parts.size() == 1) {
            return first;
        }
        int step = first.step();
        for (ThroughputSeries part : parts) {
            if (part.step() != step) {
                throw SoakException.badInput(
                        "One part of the run has intervals of " + step + " s, and another of " + part.step() + " s.",
                        "Several files are summed as the threads of one run. Analyze different runs one at a time.");
            }
        }
        long slots = slot(parts.stream().mapToLong(ThroughputSeries::end).max().orElseThrow(), first);
        if (!budget.hasRoomFor(2 * slots)) {
            throw SoakException.badInput(
                    "The files and their sum come to more than " + Format.count(MemoryBudget.MAX_INTERVALS, "interval")
                            + ".",
                    "Several files are summed as the threads of one run. Analyze different runs one at a time.");
        }
        double[] rates = new double[(int) slots];
        ServiceSums service = parts.stream().anyMatch(ThroughputSeries::hasService) && budget.admitsService(2 * slots)
                ? new ServiceSums((int) slots)
                : null;
        BitSet known = new BitSet();
        for (ThroughputSeries part : parts) {
            int[] next = {(int) slot(part.start(), first)};
            part.forEach((start, seconds, rate, figures) -> {
                int from = (int) slot(start, first);
                Arrays.fill(rates, next[0], from, Double.NaN);
                next[0] = (int) slot(start + seconds, first);
                known.set(from, next[0]);
                for (int i = from; i < next[0]; i++) {
                    rates[i] += rate;
                    if (service != null) {
                        service.add(i, rate, figures, figures.failed());
                    }
                }
            });
        }
        ThroughputSeries sum = new ThroughputSeries(step, budget);
        known.stream()
                .filter(i -> !Double.isNaN(rates[i]))
                .forEach(i -> sum.add(
                        first.start() + (long) i * step,
                        step,
                        rates[i],
                        service == null ? ServiceFigures.NONE : service.get(i, rates[i], 1)));
        for (ThroughputSeries part : parts) {
            sum.abort(part.abort());
            sum.skip(part.skipped());
            sum.scripts().add(part.scripts());
        }
        return sum;
    }

    /** Threads start a moment apart, so their intervals go to the nearest of the first one's. */
    private static long slot(long time, ThroughputSeries first) {
        return (2 * (time - first.start()) + first.step() - 1) / (2L * first.step());
    }
}
