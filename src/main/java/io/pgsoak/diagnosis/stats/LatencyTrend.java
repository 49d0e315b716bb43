package io.pgsoak.diagnosis.stats;

import com.google.common.primitives.Doubles;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The mean latency of one type of transaction, early in a run and now. Times are seconds.
 *
 * @param before the median of the first blocks after the warm-up, which lie between {@code from} and {@code until};
 *     NaN if the load has grown since
 * @param present its level since {@code lately}, which is a window ago, or longer for a rare type
 * @param latest its level in the last quarter of that time
 * @param low the lowest quarter of that time, so that a stall is no rise
 * @param lastingLow the same over twice that time
 * @param climbing whether it has risen from block to block, and still does
 * @param perSecond transactions of this type of late
 */
public record LatencyTrend(
        String type,
        double before,
        double present,
        double latest,
        double low,
        double lastingLow,
        boolean climbing,
        double perSecond,
        double from,
        double until,
        double lately) {
    private static final int MAX_BLOCKS = 15;
    private static final int MIN_BLOCKS = 6;
    private static final int MIN_TRANSACTIONS_A_BLOCK = 5;
    private static final int PARTS = 4;
    private static final double CLIMB_CONCORDANCE = 0.7;
    private static final double LATE_CLIMB_CONCORDANCE = 0.85;

    private static final double MAX_STEP_SHARE = 0.7;

    /** More load takes longer, so latency is not compared across a larger rise in throughput. */
    private static final double MAX_LOAD_RATIO = 1.25;

    /** That of each type that has had enough transactions, for long enough, at the present rate. */
    public static List<LatencyTrend> all(RunTrend trend, Duration window) {
        double start = ThroughputDropFinder.warmUp(trend, window);
        return trend.timedTypes().stream()
                .flatMap(key -> of(trend, key, start, (double) window.toSeconds()).stream())
                .toList();
    }

    private static Optional<LatencyTrend> of(RunTrend trend, SeriesKey key, double start, double window) {
        double end = trend.seconds();
        TrendSeries curve = trend.curve(key);
        double count = curve.over(start, end).map(Bucket::weight).orElse(0.0);
        double seconds = end - start;
        int blocks = (int) Doubles.min(MAX_BLOCKS, seconds / trend.resolution(), count / MIN_TRANSACTIONS_A_BLOCK);
        if (blocks < MIN_BLOCKS || seconds < 2 * window) {
            return Optional.empty();
        }
        double[] means = curve.blocks(start, end, blocks);
        int early = Math.max(2, blocks / 5);
        double until = start + early * seconds / blocks;
        double length = Math.max(window, Math.min(seconds / 3, PARTS * MIN_TRANSACTIONS_A_BLOCK * seconds / count));
        double[] first = known(Arrays.copyOf(means, early));
        double[] last = known(curve.blocks(end - length, end, PARTS));
        TrendSeries load = trend.curve(Metric.THROUGHPUT_TPS.of());
        if (first.length == 0 || last.length < 2) {
            return Optional.empty();
        }
        Bucket recent = curve.over(end - length, end).orElseThrow();
        double usualLoad = Stats.max(load.blocks(start, until, early));
        double before = Stats.median(load.blocks(end - length, end, PARTS)) > MAX_LOAD_RATIO * usualLoad
                ? Double.NaN
                : Stats.median(first);
        return Optional.of(new LatencyTrend(
                key.subject(),
                before,
                Stats.median(last),
                last[last.length - 1],
                Stats.min(last),
                Stats.min(known(curve.blocks(end - 2 * length, end, 2 * PARTS))),
                climbs(means, CLIMB_CONCORDANCE)
                        || (blocks == MAX_BLOCKS
                                && climbs(Arrays.copyOfRange(means, blocks / 2, blocks), LATE_CLIMB_CONCORDANCE)),
                recent.weight() / length,
                start,
                until,
                end - length));
    }

    /** Whether it has stayed above what it was, by a factor and by some milliseconds. */
    public boolean isUp(double ratio, double millis) {
        return exceeds(low, ratio, millis);
    }

    /** The same for the second half of that time, at least. */
    public boolean endsUp(double ratio, double millis) {
        return exceeds(Math.min(present, latest), ratio, millis);
    }

    /** The same for twice as long. */
    public boolean hasStayedUp(double ratio, double millis) {
        return exceeds(lastingLow, ratio, millis);
    }

    /** Such as {@code from 2 ms to 40 ms}. */
    public String change() {
        return "from " + Format.millis(1000 * before) + " to " + Format.millis(1000 * present);
    }

    private boolean exceeds(double level, double ratio, double millis) {
        return level >= ratio * before && level - before >= millis / 1000;
    }

    private static boolean climbs(double[] means, double concordance) {
        Optional<TheilSenFit> whole = TheilSenFit.through(means).filter(line -> line.concordance() >= concordance);
        int tail = Math.max(4, means.length / 3);
        double[] known = known(means);
        // A step shows in at most two differences between neighbours.
        double step = IntStream.range(2, known.length)
                .mapToDouble(i -> known[i] - known[i - 2])
                .max()
                .orElse(0);
        return whole.isPresent()
                && step <= MAX_STEP_SHARE * (known[known.length - 1] - known[0])
                && TheilSenFit.through(Arrays.copyOfRange(means, means.length - tail, means.length))
                        .filter(late -> late.slope() >= whole.get().slope() / 4)
                        .isPresent();
    }

    private static double[] known(double[] values) {
        return Arrays.stream(values).filter(Double::isFinite).toArray();
    }
}
