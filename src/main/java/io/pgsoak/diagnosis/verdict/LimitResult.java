package io.pgsoak.diagnosis.verdict;

import io.pgsoak.config.Limits;
import io.pgsoak.diagnosis.stats.TheilSenFit;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Format;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One of the user's limits, and how the run stands against it.
 *
 * @param name its key in the configuration
 * @param limit in milliseconds, transactions a second, a share, or bytes
 * @param value null, like {@code passed}, if the run does not show it
 */
@Schema(name = "Limit")
public record LimitResult(
        String name,
        double limit,
        @Nullable Double value,
        @Nullable Boolean passed,
        String text) {
    private static final double MIN_GROWTH_SECONDS = 20;

    /** Those that are set. Takes the variation of throughput, if that is known. */
    public static List<LimitResult> check(Limits limits, FrameSum totals, RunTrend trend, @Nullable Double variation) {
        List<LimitResult> checked = new ArrayList<>();
        Optional<Bucket> throughput = totals.get(Metric.THROUGHPUT_TPS.of());
        if (limits.maxP99() != null) {
            Latency latency = totals.latency(Metric.TRANSACTION_LATENCY_SECONDS);
            checked.add(of(
                    "maxP99",
                    "The 99th percentile of latency",
                    (double) limits.maxP99().toMillis(),
                    latency.count() == 0 ? null : latency.percentileMillis(99),
                    Format::millis));
        }
        if (limits.minTps() != null) {
            checked.add(of(
                    "minTps",
                    "Throughput",
                    limits.minTps(),
                    throughput.map(Bucket::mean).orElse(null),
                    tps -> Format.number(tps) + " tps"));
        }
        if (limits.maxVariation() != null) {

            checked.add(of(
                    "maxVariation", "The variation of throughput", limits.maxVariation(), variation, Format::percent));
        }
        if (limits.maxGrowthPerDay() != null) {
            // In the first half, tables also take the free space that they then reuse.
            double end = trend.seconds();
            Double growth = TheilSenFit.through(
                            trend.curve(Metric.DATABASE_SIZE_BYTES.of()).blocks(end / 2, end, 8))
                    .filter(unused -> end >= MIN_GROWTH_SECONDS)
                    .map(line -> Math.rint(line.slope() / (end / 16) * 86_400))
                    .orElse(null);
            checked.add(of(
                    "maxGrowthPerDay", "Growth a day", limits.maxGrowthPerDay().doubleValue(), growth, Format::bytes));
        }
        return checked;
    }

    /** The check on all of them; empty if none is set. */
    static Optional<Assessment> assess(Evidence run) {
        return texts(run, false)
                .map(Assessment::failing)
                .or(() -> texts(run, null).map(Assessment::doubtful))
                .or(() -> texts(run, true).map(Assessment::ok));
    }

    private static Optional<String> texts(Evidence run, @Nullable Boolean passed) {
        return run.limits().stream()
                .filter(limit -> Objects.equals(limit.passed, passed))
                .map(LimitResult::text)
                .reduce((one, other) -> one + " " + other);
    }

    private static LimitResult of(
            String name, String what, double limit, @Nullable Double value, DoubleFunction<String> words) {
        String against = "limits." + name + " = " + words.apply(limit);
        if (value == null) {
            return new LimitResult(
                    name, limit, null, null, what + " is not known, so " + against + " cannot be checked.");
        }
        boolean least = name.startsWith("min");
        boolean passed = least ? value >= limit : value <= limit;
        return new LimitResult(
                name,
                limit,
                value,
                passed,
                what + " is " + words.apply(value) + ", which " + (passed ? "meets " : least ? "is under " : "is over ")
                        + against + ".");
    }
}
