package io.pgsoak.experiment;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Doubles;
import io.pgsoak.diagnosis.stats.Estimate;
import io.pgsoak.diagnosis.stats.RepeatedEstimate;
import io.pgsoak.diagnosis.stats.Scalability;
import io.pgsoak.model.Format;
import io.pgsoak.report.Summary;
import io.pgsoak.report.compare.ComparedMeasure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Throughput and latency over the values of one key.
 *
 * @param points in the order of their values, if those are numbers
 * @param reconnecting the same with a new connection for each transaction, if that was asked for
 * @param knee the first value that reaches nine tenths of the best throughput; null if throughput is still rising at the last, or is set by the rate
 * @param scalability of a sweep over four or more numbers of clients, flat out
 */
public record Sweep(
        String key,
        List<Point> points,
        List<Point> reconnecting,
        @Nullable String knee,
        @Nullable Scalability scalability) {
    private static final double KNEE_SHARE = 0.9;
    private static final double POOR_FIT = 0.8;
    private static final int MAX_WAITS = 3;
    private static final double RISK = 0.05;

    /**
     * One value, with the geometric means of its repeats.
     *
     * @param number the value, if it is one
     * @param tpsLow with {@code tpsHigh}, the 95% interval
     * @param tps once the clients are connected
     * @param tpsWithConnecting with the time that they took to connect
     * @param rateMet null unless the rate is fixed
     */
    record Point(
            String value,
            @Nullable Double number,
            int runs,
            double tps,
            @Nullable Double tpsLow,
            @Nullable Double tpsHigh,
            @Nullable Double connectSeconds,
            @Nullable Double tpsWithConnecting,
            @Nullable Double p50Millis,
            @Nullable Double p99Millis,
            RepeatedEstimate.@Nullable Interval p50Interval,
            RepeatedEstimate.@Nullable Interval p99Interval,
            @Nullable Boolean rateMet,
            List<Summary.Wait> waits,
            boolean driverLimited) {}

    static Sweep of(List<Variant> variants, List<StepResult> results) {
        String key = variants.get(0).keys().keySet().iterator().next();
        List<Point> points = points(
                key,
                variants.stream().filter(variant -> variant.keys().size() == 1).toList(),
                results);
        boolean numeric = points.stream().allMatch(point -> point.number != null);
        double best = points.stream().mapToDouble(Point::tps).max().orElse(0);
        Point knee = points.stream()
                .limit(Math.max(0, points.size() - 1))
                .filter(point -> point.tps >= KNEE_SHARE * best)
                .findFirst()
                .orElse(null);
        boolean closedLoop = key.equals("workload.clients")
                && variants.get(0).config().load().rate() == null;
        return new Sweep(
                key,
                points,
                points(
                        key,
                        variants.stream()
                                .filter(variant -> variant.keys().size() > 1)
                                .toList(),
                        results),
                numeric && knee != null && points.size() > 2 && !isSetByRate(key, points) ? knee.value : null,
                !closedLoop || !numeric
                        ? null
                        : Scalability.fit(
                                        points.stream()
                                                .mapToDouble(point -> requireNonNull(point.number))
                                                .toArray(),
                                        points.stream().mapToDouble(Point::tps).toArray())
                                .orElse(null));
    }

    String conclusion() {
        Point best = points.stream().max(Comparator.comparingDouble(Point::tps)).orElse(null);
        if (best == null) {
            return "No point has a result.";
        }
        List<String> unmet = points.stream()
                .filter(point -> Objects.equals(point.rateMet, false))
                .map(Point::value)
                .toList();
        String missed = "The rate was not met at " + Format.list(unmet) + ".";
        if (isSetByRate(key, points)) {
            String latency = SweepLatency.conclusion(key, points);
            return unmet.isEmpty() ? latency + " Every point met the rate." : missed + " " + latency;
        }
        String text = "Throughput is highest where " + key + " is " + best.value + ", at " + Format.number(best.tps)
                + " tps.";
        if (!unmet.isEmpty()) {
            text += " " + missed;
        } else if (best.value.equals(knee)) {
            text += " That is also the knee.";
        } else if (knee != null) {
            text += " The knee is at " + knee + ", which reaches " + Format.percent(KNEE_SHARE) + " of that.";
        } else if (points.size() > 2 && best.number != null) {
            text += " It is still rising there, so the knee lies further on.";
        }
        Double bestLow = best.tpsLow;
        if (points.size() > 1
                && points.stream()
                        .allMatch(point -> bestLow == null || point.tpsHigh == null || point.tpsHigh >= bestLow)) {
            text +=
                    " But no point is clearly below the highest, so this may be chance. Make the steps longer, or repeat them.";
        }
        if (scalability == null) {
            return text;
        }
        Double peak = scalability.peakClients();
        return text + " The Universal Scalability Law gives " + Format.number(scalability.singleTps())
                + " tps for one client, contention "
                + Format.number(scalability.contention()) + " and coherence " + Format.number(scalability.coherence())
                + (peak == null ? ", with no peak" : ", with a peak at " + Format.count(Math.round(peak), "client"))
                + ". It explains " + (scalability.fit() < POOR_FIT ? "only " : "") + Format.percent(scalability.fit())
                + " of the variance.";
    }

    /** Whether the highest throughput is only the rate that was asked for. In a sweep of rates, one that is missed shows the server's. */
    private static boolean isSetByRate(String key, List<Point> points) {
        long met = points.stream()
                .filter(point -> Objects.equals(point.rateMet, true))
                .count();
        return key.equals("workload.rate") ? met == points.size() : met > 0;
    }

    private static List<Point> points(String key, List<Variant> variants, List<StepResult> results) {
        List<Point> points = new ArrayList<>();
        for (Variant variant : variants) {
            List<StepResult.Measured> runs = StepResult.ofVariant(variant, results);
            if (!runs.isEmpty()) {
                points.add(point(requireNonNull(variant.keys().get(key)), runs));
            }
        }
        if (points.stream().allMatch(point -> point.number != null)) {
            points.sort(Comparator.comparingDouble(point -> requireNonNull(point.number)));
        }
        return points;
    }

    private static Point point(String value, List<StepResult.Measured> runs) {
        RepeatedEstimate tps = repeats(runs, ComparedMeasure.THROUGHPUT).orElseThrow();
        RepeatedEstimate.Interval interval = tps.interval(RISK);
        OptionalDouble connect = runs.stream()
                .flatMap(run -> Stream.ofNullable(run.connectSeconds()))
                .mapToDouble(Double::doubleValue)
                .average();
        double seconds = runs.stream()
                .mapToDouble(run -> run.summary().seconds())
                .average()
                .orElseThrow();
        Map<String, Double> waits = new TreeMap<>();
        runs.forEach(run -> run.summary()
                .waits()
                .forEach(wait -> waits.merge(wait.name(), wait.share() / runs.size(), Double::sum)));
        return new Point(
                value,
                Optional.ofNullable(Doubles.tryParse(value))
                        .filter(number -> value.matches("[-+0-9.eE]+") && Double.isFinite(number))
                        .orElse(null),
                runs.size(),
                tps.value(),
                interval == null ? null : interval.low(),
                interval == null ? null : interval.high(),
                connect.isEmpty() ? null : connect.getAsDouble(),
                connect.isEmpty() ? null : tps.value() * seconds / (seconds + connect.getAsDouble()),
                repeats(runs, ComparedMeasure.P50).map(RepeatedEstimate::value).orElse(null),
                repeats(runs, ComparedMeasure.P99).map(RepeatedEstimate::value).orElse(null),
                repeats(runs, ComparedMeasure.P50)
                        .map(p50 -> p50.interval(RISK))
                        .orElse(null),
                repeats(runs, ComparedMeasure.P99)
                        .map(p99 -> p99.interval(RISK))
                        .orElse(null),
                runs.stream().allMatch(run -> run.contender().hasFixedRate())
                        ? runs.stream().allMatch(run -> run.contender().metItsRate())
                        : null,
                waits.entrySet().stream()
                        .map(wait -> new Summary.Wait(wait.getKey(), wait.getValue()))
                        .sorted(Comparator.comparingDouble(Summary.Wait::share).reversed())
                        .limit(MAX_WAITS)
                        .toList(),
                runs.stream().anyMatch(run -> run.summary().driver().limited()));
    }

    private static Optional<RepeatedEstimate> repeats(List<StepResult.Measured> runs, ComparedMeasure measure) {
        List<Estimate> known = runs.stream()
                .flatMap(run -> Stream.ofNullable(run.contender().estimates().get(measure.key())))
                .toList();
        return known.isEmpty() ? Optional.empty() : Optional.of(new RepeatedEstimate(known));
    }
}
