package io.pgsoak.diagnosis;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.verdict.Evidence;
import io.pgsoak.diagnosis.verdict.LimitResult;
import io.pgsoak.history.FrameSum;
import io.pgsoak.model.Event;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Orders a run to stop once one of its limits is broken, and would be however well the planned rest of it went. */
public record FailFast(Config config, Engine engine) {
    /** The subject of its order. */
    public static final String LIMIT = "limit";

    /** Empty if the run is to go on, or is ending anyway. */
    public Optional<Event> order(Instant at) {
        if (!config.limits().failsFast()
                || engine.controlState().stop() != null
                || Duration.ZERO.equals(engine.left())) {
            return Optional.empty();
        }
        Evidence run = engine.evidence(false);
        return run.limits().stream()
                .filter(limit -> Objects.equals(limit.passed(), false) && cannotRecover(limit, run.totals()))
                .findFirst()
                .map(limit -> Event.of(
                        Event.Kind.STOP_ORDERED,
                        at,
                        LIMIT,
                        "The run was ended early, since limits." + limit.name() + " could no longer be met."));
    }

    private boolean cannotRecover(LimitResult limit, FrameSum totals) {
        String[] name = limit.name().split("\\.", 2);
        return switch (name[0]) {
            case "maxErrors", "maxDropped", "maxStall", "minQuery", "maxQuery" -> true;
            case "maxP99" -> staysOver(limit, totals.latency(Metric.TRANSACTION_LATENCY_SECONDS), totals);
            case "maxP99ByType" ->
                staysOver(limit, totals.latency(Metric.TRANSACTION_LATENCY_SECONDS, name[1]), totals);
            case "minTps" -> staysUnder(limit, totals);
            // Variation, growth and bloat can all fall again.
            default -> false;
        };
    }

    /** Whether the 99th percentile would be over the limit even if all transactions to come counted in it and took no time. */
    private boolean staysOver(LimitResult limit, Latency latency, FrameSum totals) {
        OptionalDouble toCome = mostToCome(totals);
        if (toCome.isEmpty()) {
            return false;
        }
        double count = (double) latency.count();
        double percentile = 100 - (count + toCome.getAsDouble()) / count;
        return percentile > 0 && latency.percentileMillis(percentile) > limit.limit();
    }

    /** Whether the mean would be under the limit even if all transactions to come succeeded. */
    private boolean staysUnder(LimitResult limit, FrameSum totals) {
        Duration planned = config.load().duration();
        OptionalDouble toCome = mostToCome(totals);
        return planned != null
                && toCome.isPresent()
                && total(totals, Metric.TRANSACTIONS) + toCome.getAsDouble()
                        < limit.limit() * (double) planned.toSeconds();
    }

    /** The most transactions that the rest of the run can have, with the backlog; empty if the plan does not say. */
    private OptionalDouble mostToCome(FrameSum totals) {
        OptionalLong left = engine.transactionsLeft();
        if (left.isPresent()) {
            return OptionalDouble.of((double) left.getAsLong());
        }
        Double rate = config.load().rate();
        Duration planned = config.load().duration();
        // A step may have load beside the rate.
        if (rate == null
                || planned == null
                || config.schedule().setsRates()
                || engine.controlState().rateSetByOperator()
                || engine.step().isPresent()) {
            return OptionalDouble.empty();
        }
        double past = Stream.of(
                        Metric.TRANSACTIONS,
                        Metric.TRANSACTION_ERRORS,
                        Metric.TRANSACTIONS_UNKNOWN,
                        Metric.TRANSACTIONS_DROPPED)
                .mapToDouble(counter -> total(totals, counter))
                .sum();
        // One second more, for transactions that fall due at the edges.
        return OptionalDouble.of(Math.max(0, Math.ceil(rate * (double) (planned.toSeconds() + 1)) - past));
    }

    private static double total(FrameSum totals, Metric counter) {
        return requireNonNullElse(totals.total(counter), 0L).doubleValue();
    }
}
