package io.pgsoak.report.compare;

import com.google.common.primitives.Doubles;
import io.pgsoak.diagnosis.stats.BatchMeans;
import io.pgsoak.diagnosis.stats.Estimate;
import io.pgsoak.history.Bucket;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.report.Summary;
import io.pgsoak.report.compare.TimeSlices.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The figures of one run's summary, each with the noise that the run's own variation shows. */
final class Estimates {
    /** The keys of the figures that are no measure, and tell what a run inherited. Images are for each transaction. */
    static final String BLOAT_AT_END = "bloat";

    static final String IMAGES = "full_page_images";

    private final TimeSlices slices;
    private final List<Slice> all;
    private final Map<String, Estimate> byMeasure = new LinkedHashMap<>();

    private Estimates(TimeSlices slices) {
        this.slices = slices;
        this.all = slices.all();
    }

    /** By the key of the measure, and without those that are not known. */
    static Map<String, Estimate> of(Summary summary, TimeSlices slices) {
        Estimates run = new Estimates(slices);
        run.put(ComparedMeasure.THROUGHPUT, summary.throughput().tps(), run.perSecond(Bucket::sum));
        run.put(ComparedMeasure.VARIATION, summary.throughput().cv(), run.variation());
        run.put(ComparedMeasure.P50, summary.latencyMillis().p50(), run.percentile(50, Slice::overP50));
        run.put(ComparedMeasure.P99, summary.latencyMillis().p99(), run.percentile(99, Slice::overP99));
        run.put(ComparedMeasure.BLOAT, summary.space().bloatGrowthBytes(), run.growth(TimeSlices.BLOAT_GROWTH));
        run.put(BLOAT_AT_END, summary.space().bloatBytes(), null);
        Long images = summary.wal().fullPageImages();
        run.put(
                IMAGES,
                images == null ? null : images.doubleValue() / (double) Math.max(1, summary.transactions()),
                null);
        run.put(
                ComparedMeasure.CPU,
                summary.perTransaction().serverCpuMicros(),
                run.perTransaction(TimeSlices.CPU, 1e6));
        run.put(ComparedMeasure.WAL, summary.perTransaction().walBytes(), run.perTransaction(TimeSlices.WAL, 1));
        return Collections.unmodifiableMap(run.byMeasure);
    }

    private void put(ComparedMeasure measure, @Nullable Number value, Estimate.@Nullable Noise noise) {
        put(measure.key(), value, noise);
    }

    private void put(String key, @Nullable Number value, Estimate.@Nullable Noise noise) {
        if (value != null) {
            byMeasure.put(key, new Estimate(Math.max(0, value.doubleValue()), noise));
        }
    }

    private Estimate.@Nullable Noise perSecond(ToDoubleFunction<Bucket> amount) {
        return BatchMeans.ofRatio(
                each(slice -> amount.applyAsDouble(slice.load())),
                each(slice -> slice.load().weight()));
    }

    /** By the delta method: what each slice adds to the variance and to the mean, weighed by how those move the ratio. */
    private Estimate.@Nullable Noise variation() {
        Bucket whole = all.stream().map(Slice::load).reduce(Bucket::plus).orElse(null);
        if (whole == null || whole.variation().isEmpty()) {
            return null;
        }
        double mean = whole.mean();
        double variation = whole.variation().getAsDouble();
        if (variation == 0) {
            return perSecond(load -> 0);
        }
        return perSecond(load -> {
            double squares = load.sumOfSquares() - 2 * mean * load.sum() + mean * mean * load.weight();
            return squares / (2 * variation * mean * mean) - variation * load.sum() / mean;
        });
    }

    /** Woodruff's way: the noise of the share that took longer, carried back to a time through the run's histogram. */
    private Estimate.@Nullable Noise percentile(double percentile, ToDoubleFunction<Slice> over) {
        Estimate.Noise share = BatchMeans.ofRatio(each(over), each(Slice::timed));
        if (share == null) {
            return null;
        }
        double reach = 2 * 100 * share.error();
        double low = slices.latencyMillis(Math.max(0, percentile - reach));
        // Halfway to the maximum at most, which is one transaction's time and says nothing of a percentile.
        double high = slices.latencyMillis(Math.min((percentile + 100) / 2, percentile + reach));
        double covered = Math.min(percentile, reach) + Math.min((100 - percentile) / 2, reach);
        double error = low == 0 || reach == 0
                ? (high - low) / 4
                : slices.latencyMillis(percentile) * Math.log(high / low) / covered * reach / 2;
        return new Estimate.Noise(error, share.freedom());
    }

    /** Growth is a sum of steps from reading to reading, and is as uncertain as those are uneven. */
    private Estimate.@Nullable Noise growth(SeriesKey gauge) {
        List<Double> steps = new ArrayList<>();
        List<Double> lengths = new ArrayList<>();
        double level = 0;
        double seconds = 0;
        for (Slice slice : all) {
            seconds += slice.load().weight();
            Bucket read = slice.sampled().get(gauge);
            if (read != null) {
                steps.add(read.last() - level);
                lengths.add(seconds);
                level = read.last();
                seconds = 0;
            }
        }
        double whole = lengths.stream().mapToDouble(Double::doubleValue).sum();
        return BatchMeans.ofRatio(
                Doubles.toArray(steps),
                lengths.stream().mapToDouble(length -> length / whole).toArray());
    }

    /** Samples are rarer than slices in a short run, so each is set against the throughput since the one before. */
    private Estimate.@Nullable Noise perTransaction(SeriesKey counter, double scale) {
        List<Double> amounts = new ArrayList<>();
        List<Double> transactions = new ArrayList<>();
        Bucket since = null;
        for (Slice slice : all) {
            since = since == null ? slice.load() : since.plus(slice.load());
            Bucket read = slice.sampled().get(counter);
            if (read != null) {
                amounts.add(read.sum() * scale);
                transactions.add(since.mean() * read.weight());
                since = null;
            }
        }
        return BatchMeans.ofRatio(Doubles.toArray(amounts), Doubles.toArray(transactions));
    }

    private double[] each(ToDoubleFunction<Slice> figure) {
        return all.stream().mapToDouble(figure).toArray();
    }
}
