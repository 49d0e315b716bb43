package io.pgsoak.diagnosis.verdict;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.Limits;
import io.pgsoak.diagnosis.stats.TheilSenFit;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Format;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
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
 * @param limit in milliseconds, transactions a second, a share, bytes, a count, or a query's own unit
 * @param value null if the run does not show it
 * @param passed null if the run does not show the value, or only a part of it that is within the limit
 */
@Schema(name = "Limit")
public record LimitResult(
        String name,
        double limit,
        @Nullable Double value,
        @Nullable Boolean passed,
        String text) {
    private static final double MIN_GROWTH_SECONDS = 20;

    /** Of the relations' bytes, whose bloat must be measured for a limit on it to be met. */
    private static final double MIN_MEASURED_SHARE = 0.9;

    /** Those that are set. Takes the variation of throughput, if that is known. */
    public static List<LimitResult> check(Limits limits, FrameSum totals, RunTrend trend, @Nullable Double variation) {
        List<LimitResult> checked = new ArrayList<>();
        Optional<Bucket> throughput = totals.get(Metric.THROUGHPUT_TPS.of());
        if (limits.maxP99() != null) {
            checked.add(p99("maxP99", "latency", limits.maxP99(), totals));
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
        if (limits.maxErrors() != null) {
            checked.add(errors(limits.maxErrors(), totals));
        }
        if (limits.maxDropped() != null) {
            checked.add(count("maxDropped", "dropped", limits.maxDropped(), totals.total(Metric.TRANSACTIONS_DROPPED)));
        }
        if (limits.maxStall() != null) {
            checked.add(of(
                    "maxStall",
                    "The longest time without a finished transaction",
                    (double) limits.maxStall().toMillis(),
                    totals.get(Metric.LONGEST_SILENCE_SECONDS.of())
                            .map(silence -> silence.max() * 1000)
                            .orElse(null),
                    Format::millis));
        }
        if (limits.maxBloatGrowth() != null) {
            checked.add(bloat(limits.maxBloatGrowth(), totals));
        }
        limits.maxP99ByType()
                .forEach((type, limit) ->
                        checked.add(p99("maxP99ByType." + type, "latency of " + type, limit, totals, type)));
        limits.minQuery().forEach((query, limit) -> checked.add(query(query, true, limit, totals)));
        limits.maxQuery().forEach((query, limit) -> checked.add(query(query, false, limit, totals)));
        return checked;
    }

    /** Takes the type of transaction, or none for all. */
    private static LimitResult p99(String name, String of, Duration limit, FrameSum totals, String... type) {
        Latency latency = totals.latency(Metric.TRANSACTION_LATENCY_SECONDS, type);
        double millis = (double) limit.toMillis();
        long done = requireNonNullElse(totals.total(Metric.TRANSACTIONS, type), 0L);
        long failed = requireNonNullElse(totals.total(Metric.TRANSACTION_ERRORS, type), 0L);
        long dropped = requireNonNullElse(totals.total(Metric.TRANSACTIONS_DROPPED), 0L);
        // Those that were never started have no latency, and may be all of the slowest.
        double timed =
                (double) (type.length == 0 ? latency : totals.latency(Metric.TRANSACTION_LATENCY_SECONDS)).count();
        double percentile = 99 * (timed + (double) dropped) / timed;
        return of(
                        name,
                        "The 99th percentile of " + of,
                        millis,
                        latency.count() == 0 ? null : latency.percentileMillis(99),
                        Format::millis)
                .unknownIf(failed > done, "most of those transactions failed")
                .unknownIf(
                        percentile > 100 || latency.percentileMillis(percentile) > millis,
                        Format.count(dropped, "transaction") + " fell due and were never started");
    }

    private static LimitResult count(String name, String adjective, long limit, @Nullable Long count) {
        return of(
                name,
                "The number of " + adjective + " transactions",
                (double) limit,
                count == null ? null : count.doubleValue(),
                Format::number);
    }

    private static LimitResult errors(long limit, FrameSum totals) {
        Long errors = totals.total(Metric.TRANSACTION_ERRORS);
        long unanswered = requireNonNullElse(totals.total(Metric.TRANSACTIONS_UNKNOWN), 0L);
        return count("maxErrors", "failed", limit, errors)
                .unknownIf(
                        errors != null && errors + unanswered > limit,
                        Format.count(unanswered, "transaction") + " got no answer and may have failed");
    }

    private static LimitResult bloat(long limit, FrameSum totals) {
        Double added =
                totals.get(Metric.BLOAT_GROWTH_BYTES.of()).map(Bucket::last).orElse(null);
        double unexplained =
                totals.get(Metric.UNEXPLAINED_BYTES.of()).map(Bucket::last).orElse(0.0);
        double watched = level(totals, Metric.RELATION_SIZE_BYTES);
        double measured = level(totals, Metric.RELATION_LIVE_BYTES) + level(totals, Metric.RELATION_BLOAT_BYTES);
        return of("maxBloatGrowth", "The bloat that this run added", (double) limit, added, Format::bytes)
                .unknownIf(
                        measured < MIN_MEASURED_SHARE * watched,
                        "bloat was measured in only " + Format.bytes(measured) + " of " + Format.bytes(watched))
                .unknownIf(
                        added != null && added + unexplained > (double) limit,
                        "relations whose bloat was not measured grew by " + Format.bytes(unexplained)
                                + " more than their rows explain");
    }

    private static double level(FrameSum totals, Metric gauge) {
        return totals.latest(gauge).values().stream()
                .mapToDouble(Double::doubleValue)
                .sum();
    }

    private static LimitResult query(String query, boolean least, double limit, FrameSum totals) {
        return of(
                        (least ? "minQuery." : "maxQuery.") + query,
                        "The " + (least ? "least" : "greatest") + " value of sampling.queries." + query,
                        limit,
                        totals.get(Metric.USER_QUERY_VALUE.of(query))
                                .map(least ? Bucket::min : Bucket::max)
                                .orElse(null),
                        Format::number)
                .unknownIf(
                        totals.get(Metric.USER_QUERY_FAILING.of(query))
                                .filter(failing -> failing.max() > 0)
                                .isPresent(),
                        "the query failed for a part of the run");
    }

    /** What was measured only in part can break a limit, but cannot meet it. */
    private LimitResult unknownIf(boolean incomplete, String why) {
        return incomplete && Objects.equals(passed, true)
                ? new LimitResult(name, limit, value, null, "limits." + name + " cannot be checked, since " + why + ".")
                : this;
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
