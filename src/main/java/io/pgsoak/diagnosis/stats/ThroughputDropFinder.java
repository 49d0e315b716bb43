package io.pgsoak.diagnosis.stats;

import com.google.common.primitives.Doubles;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.Metric;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Looks for a step or a slope at the end of a run's throughput. It looks at the last 16 block means, for ever longer
 * blocks. Seconds are far from independent, so a fall is held against the scatter of whole blocks, and never against a
 * standard error that would shrink with their number.
 */
public final class ThroughputDropFinder {
    private static final int BLOCKS = 16;
    private static final int BLOCKS_OF_THE_WHOLE = 12;
    /** This many blocks before those show how far throughput wanders by itself. */
    private static final int EARLIER_BLOCKS = 48;

    private static final int MIN_ON_A_SIDE = 3;
    private static final int MIN_FOR_A_SLOPE = 10;
    /** A fall is a step only if two levels miss the blocks by no more than this share of what a line does. */
    private static final double STEP_FIT_ERROR = 0.7;

    private static final double MIN_COLLAPSE_SECONDS = 15;
    private static final double STEP_SCATTERS = 4.5;
    private static final double SLOPE_SCATTERS = 6;

    /** Early in a run nothing shows how far throughput wanders by itself, and a dozen blocks can lie on a line by chance. */
    private static final double EARLY_SLOPE_SCATTERS = 10;

    private static final double EARLY_SLOPE_SECONDS = 3600;
    private static final double SLOPE_CONCORDANCE = -0.65;
    private static final double BEND_CONCORDANCE = -0.3;
    private static final double MIN_SLOPE_SECONDS = 240;
    /** A host's slow periods do not take half of the throughput little by little, so such a slope need not outlast them. */
    private static final double MIN_COLLAPSING_SLOPE_SECONDS = 90;

    private static final double MIN_SLOPE_WINDOWS = 3;
    /** A slope this long counts from half the usual size. */
    private static final double LONG_SLOPE_SECONDS = 2 * 86_400;

    private final TrendSeries throughput;
    private final double end;
    private final double resolution;
    private final double window;
    private final double warmedUp;

    public ThroughputDropFinder(RunTrend trend, Duration window) {
        this.throughput = trend.curve(Metric.THROUGHPUT_TPS.of());
        this.end = trend.seconds();
        this.resolution = trend.resolution();
        this.window = (double) window.toSeconds();
        this.warmedUp = warmUp(trend, window);
    }

    /**
     * What happens at the start says little of the rest: in half a window, and in the first twentieth of the run. A change
     * of the rate is a new start.
     */
    public static double warmUp(RunTrend trend, Duration window) {
        double start = trend.rateSince();
        return start + Math.max(Math.max(10, (double) window.toSeconds() / 2), (trend.seconds() - start) / 20);
    }

    /** The fall that shows in the shortest blocks, of those that lose at least a share of the throughput. */
    public Optional<ThroughputDrop> find(double minSize) {
        double seconds = end - warmedUp;
        DoubleStream doubling =
                DoubleStream.iterate(resolution, block -> seconds / block >= 2 * MIN_ON_A_SIDE, block -> 2 * block);
        return DoubleStream.concat(
                        doubling, DoubleStream.of(seconds / BLOCKS_OF_THE_WHOLE).filter(block -> block >= resolution))
                .mapToObj(block -> new Scale(block).fall(minSize))
                .flatMap(Optional::stream)
                // An outage that is over leaves low blocks behind it, and is no fall.
                .filter(fall -> throughput.mean(end - resolution, end) < (fall.before() + fall.after()) / 2)
                .findFirst();
    }

    /** The run as it looks in blocks of one length. */
    private final class Scale {
        private final int earlier;
        private final double[] means;
        private final double block;
        private final double from;

        Scale(double block) {
            int all = (int) Math.min(BLOCKS + EARLIER_BLOCKS, (end - warmedUp) / block + 1e-9);
            this.earlier = Math.max(0, all - BLOCKS);
            this.block = block;
            this.from = end - (all - earlier) * block;
            this.means = throughput.blocks(from, end, all - earlier);
        }

        Optional<ThroughputDrop> fall(double minSize) {
            if (means[means.length - 1] >= (1 - minSize / 3) * Stats.max(means)) {
                return Optional.empty();
            }
            int split = changePoint();
            TheilSenFit line = TheilSenFit.through(means).orElseThrow();
            double offLine = IntStream.range(0, means.length)
                    .mapToDouble(i -> Math.abs(means[i] - line.at(i)))
                    .sum();
            Optional<ThroughputDrop> plain = STEP_FIT_ERROR * offLine < offStep(split)
                    ? slope(line, line.at(0), line.at(means.length - 1), line.scatter(), minSize)
                    : step(split, minSize);
            return plain.or(() -> bend(line, minSize));
        }

        /** A slope that is steeper in one half than in the other, as when a fall flattens out. */
        private Optional<ThroughputDrop> bend(TheilSenFit whole, double minSize) {
            int half = means.length / 2;
            TheilSenFit first = TheilSenFit.through(Arrays.copyOf(means, half)).orElse(null);
            TheilSenFit second = TheilSenFit.through(Arrays.copyOfRange(means, half, means.length))
                    .orElse(null);
            if (first == null
                    || second == null
                    || Math.max(first.concordance(), second.concordance()) > BEND_CONCORDANCE) {
                return Optional.empty();
            }
            double scatter = Math.hypot(first.scatter(), second.scatter());
            return slope(whole, first.at(0), second.at(means.length - half - 1), scatter, minSize);
        }

        /** Where two levels fit best. */
        private int changePoint() {
            double[] fitErrors =
                    IntStream.range(1, means.length).mapToDouble(this::offStep).toArray();
            return 1 + Doubles.indexOf(fitErrors, Stats.min(fitErrors));
        }

        private double offStep(int split) {
            return Arrays.stream(deviations(Arrays.copyOf(means, split)))
                            .map(Math::abs)
                            .sum()
                    + Arrays.stream(deviations(Arrays.copyOfRange(means, split, means.length)))
                            .map(Math::abs)
                            .sum();
        }

        private Optional<ThroughputDrop> step(int split, double minSize) {
            double[] high = Arrays.copyOf(means, split);
            double[] low = Arrays.copyOfRange(means, split, means.length);
            if (high.length < MIN_ON_A_SIDE) {
                return Optional.empty();
            }
            ThroughputDrop fall = new ThroughputDrop(
                    ThroughputDrop.Shape.STEP,
                    from,
                    from + split * block,
                    Stats.median(high),
                    Stats.median(low),
                    block);
            double seconds = low.length * block;
            boolean lasts = low.length >= MIN_ON_A_SIDE && seconds >= 0.95 * window;
            if (!lasts && !(fall.isCollapse() && block == resolution && seconds >= MIN_COLLAPSE_SECONDS)) {
                return Optional.empty();
            }
            // The blocks on either side of the change may each hold some of both levels.
            double scatter = Stats.scatter(Doubles.concat(
                    deviations(Arrays.copyOf(high, high.length - 1)),
                    deviations(Arrays.copyOfRange(low, 1, low.length))));
            // The fewer the blocks, the less sure is their scatter.
            double scatters = STEP_SCATTERS + 6.0 / (high.length + earlier);
            return Optional.of(fall)
                    .filter(found -> found.size() >= minSize && stands(found, scatters, scatter))
                    .filter(found -> Stats.max(low) < Stats.min(high));
        }

        private Optional<ThroughputDrop> slope(
                TheilSenFit line, double before, double after, double scatter, double minSize) {
            double seconds = end - from;
            boolean collapse = after <= (1 - ThroughputDrop.COLLAPSE) * before;
            double minSeconds = collapse ? MIN_COLLAPSING_SLOPE_SECONDS : MIN_SLOPE_SECONDS;
            if (means.length < MIN_FOR_A_SLOPE
                    || seconds < Math.max(minSeconds, MIN_SLOPE_WINDOWS * window)
                    || line.concordance() > SLOPE_CONCORDANCE) {
                return Optional.empty();
            }
            boolean early = !collapse && !hasEarlierScatter() && seconds < EARLY_SLOPE_SECONDS;
            return Optional.of(new ThroughputDrop(
                            ThroughputDrop.Shape.SLOPE, from, from + 2 * block, before, Math.max(0, after), block))
                    .filter(found -> found.size() >= (seconds >= LONG_SLOPE_SECONDS ? minSize / 2 : minSize))
                    .filter(found -> stands(found, early ? EARLY_SLOPE_SCATTERS : SLOPE_SCATTERS, scatter));
        }

        /** Whether enough blocks came before these to show how far throughput wanders by itself. */
        private boolean hasEarlierScatter() {
            return earlier >= BLOCKS / 2;
        }

        /** Whether it stands out from the scatter here, from that earlier, and from that of random arrivals. */
        private boolean stands(ThroughputDrop fall, double scatters, double scatter) {
            double earlierScatter = hasEarlierScatter()
                    ? Stats.medianDeviation(throughput.blocks(from - earlier * block, from, earlier))
                    : 0;
            double byChance = Math.sqrt(fall.before() / block);
            return fall.before() - fall.after() >= scatters * Doubles.max(scatter, earlierScatter, byChance);
        }
    }

    private static double[] deviations(double[] values) {
        double median = values.length == 0 ? 0 : Stats.median(values);
        return Arrays.stream(values).map(value -> value - median).toArray();
    }
}
