package io.pgsoak.history;

import io.pgsoak.model.SeriesKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One series over the {@link RunTrend} of a run. Times are seconds of load, and what is not known is NaN. */
public final class TrendSeries {
    private final double[] starts;
    private final double[] ends;
    private final List<Bucket> buckets = new ArrayList<>();

    TrendSeries(List<RunTrend.Interval> trend, SeriesKey key) {
        starts = new double[trend.size()];
        ends = new double[trend.size()];
        for (RunTrend.Interval placed : trend) {
            Bucket bucket = placed.interval().bucket(key);
            if (bucket != null) {
                starts[buckets.size()] = placed.from();
                ends[buckets.size()] = placed.to();
                buckets.add(bucket);
            }
        }
    }

    public boolean isEmpty() {
        return buckets.isEmpty();
    }

    public double last() {
        return isEmpty() ? Double.NaN : buckets.get(buckets.size() - 1).last();
    }

    /** When it was first read. */
    public double from() {
        return isEmpty() ? Double.NaN : starts[0];
    }

    /** When it was last read. */
    public double to() {
        return isEmpty() ? Double.NaN : ends[buckets.size() - 1];
    }

    /** A gauge's level at a time, on a line through the middles of the intervals. Beyond them it is the nearest that was read. */
    public double at(double time) {
        if (isEmpty() || time >= to()) {
            return last();
        }
        int next = firstAfter(time);
        next += time >= middle(next) ? 1 : 0;
        double before = next == 0 ? starts[0] : middle(next - 1);
        double after = next == buckets.size() ? to() : middle(next);
        double earlier =
                next == 0 ? buckets.get(0).first() : buckets.get(next - 1).mean();
        double later = next == buckets.size() ? last() : buckets.get(next).mean();
        return earlier + (later - earlier) * Math.max(0, time - before) / Math.max(1e-9, after - before);
    }

    /** When a gauge last fell below a share of what it had just been; NaN if it never has. */
    public double lastFall(double toShare) {
        for (int i = buckets.size() - 1; i >= 0; i--) {
            Bucket bucket = buckets.get(i);
            if (bucket.last() < toShare * bucket.max()
                    || (i > 0 && bucket.min() < toShare * buckets.get(i - 1).last())) {
                return ends[i];
            }
        }
        return Double.NaN;
    }

    private double middle(int interval) {
        return (starts[interval] + ends[interval]) / 2;
    }

    /** A gauge's mean level or a counter's mean rate. */
    public double mean(double from, double to) {
        double sum = 0;
        double seconds = 0;
        for (int i = firstAfter(from); i < buckets.size() && starts[i] < to; i++) {
            double overlap = Math.min(to, ends[i]) - Math.max(from, starts[i]);
            sum += overlap * buckets.get(i).mean();
            seconds += overlap;
        }
        return sum / seconds;
    }

    /** The means of a range that is cut into equal blocks. */
    public double[] blocks(double from, double to, int count) {
        double length = (to - from) / count;
        double[] means = new double[count];
        Arrays.setAll(means, block -> mean(from + block * length, from + (block + 1) * length));
        return means;
    }

    /** The sum and the extremes of the intervals that touch a range. */
    public Optional<Bucket> over(double from, double to) {
        Bucket merged = null;
        for (int i = firstAfter(from); i < buckets.size() && starts[i] < to; i++) {
            merged = merged == null ? buckets.get(i) : merged.plus(buckets.get(i));
        }
        return Optional.ofNullable(merged);
    }

    /** A counter's increase in the intervals that touch a range. */
    public double sum(double from, double to) {
        return over(from, to).map(Bucket::sum).orElse(0.0);
    }

    /** The latest time since which a counter has risen by an amount. */
    public double since(double amount) {
        double sum = 0;
        for (int i = buckets.size() - 1; i >= 0; i--) {
            sum += buckets.get(i).sum();
            if (sum >= amount) {
                return starts[i];
            }
        }
        return Double.NaN;
    }

    private int firstAfter(double time) {
        int found = Arrays.binarySearch(ends, 0, buckets.size(), time);
        return found < 0 ? -found - 1 : found + 1;
    }
}
