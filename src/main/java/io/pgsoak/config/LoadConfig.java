package io.pgsoak.config;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How load is applied, whatever the workload.
 *
 * @param type the kind of workload
 * @param rate transactions a second; null for as fast as the server goes
 * @param duration whole seconds, the warm-up included; null for no end
 * @param transactions after how many it ends, in place of a duration
 * @param seed null to draw one for each run
 * @param connectionLifetime zero for a connection for each transaction; null for no limit
 * @param rampUp over which the clients or terminals start one after another
 * @param warmUp the load before the configured duration begins; at least the ramp-up
 * @param terminals null unless the load comes from terminals that share the clients' connections
 */
public record LoadConfig(
        String type,
        int clients,
        @Nullable Double rate,
        @Nullable Duration duration,
        @Nullable Long transactions,
        @Nullable Long seed,
        @Nullable Duration connectionLifetime,
        Duration rampUp,
        Duration warmUp,
        @Nullable Terminals terminals) {
    public static final double MIN_RATE = 0.001;
    public static final double MAX_RATE = 100_000_000;

    /** The type for watching load that comes from elsewhere. */
    public static final String NONE = "none";

    /**
     * TPC-C's users, who key in and think between transactions. They set the pace, and a rate is only a ceiling.
     *
     * @param count null for the specification's ten to a warehouse
     * @param keyingTime as a multiple of the specification's
     * @param thinkTime likewise
     */
    public record Terminals(
            @JsonProperty("terminals") @Allowed(min = "1", max = "2000000") @Nullable
            Integer count,

            @Allowed(max = "1000") double keyingTime,
            @Allowed(max = "1000") double thinkTime) {
        /** Whether they wait at all, so that throughput follows from their number, and varies by chance. */
        public boolean think() {
            return keyingTime > 0 || thinkTime > 0;
        }
    }

    @JsonCreator
    static LoadConfig of(
            String type,
            @Allowed(min = "1", max = "10000") int clients,
            @Allowed(min = "" + MIN_RATE, max = "" + MAX_RATE) @Nullable Double rate,
            @Allowed(min = "1s", max = "3650d", wholeSeconds = true, or = "forever") @Nullable Duration duration,
            @Allowed(min = "1", max = "1000000000000000") @Nullable Long transactions,
            @Allowed(max = "" + Long.MAX_VALUE) @Nullable Long seed,
            @Allowed(min = "1s", max = "3650d", or = "transaction") @Nullable Duration connectionLifetime,
            @Allowed(min = "0s", max = "1d", wholeSeconds = true) @Nullable Duration rampUp,
            @Allowed(min = "0s", max = "1d", wholeSeconds = true) @Nullable Duration warmUp) {
        String name = type.strip().toLowerCase(Locale.ROOT);
        if (name.equals(NONE) && (rate != null || transactions != null)) {
            throw SoakException.badInput(
                    "workload." + (rate != null ? "rate" : "transactions")
                            + " is set, but workload.type none drives no load.",
                    "Remove one of the two.");
        }
        Duration ramp = requireNonNullElse(rampUp, Duration.ZERO);
        Duration lead = Collections.max(List.of(ramp, requireNonNullElse(warmUp, Duration.ZERO)));
        return new LoadConfig(
                name,
                clients,
                rate,
                duration == null ? null : duration.plus(lead),
                transactions,
                seed,
                connectionLifetime,
                ramp,
                lead,
                null);
    }

    /** The same if each client is its own terminal, and never waits. */
    LoadConfig with(Terminals given) {
        return given.count == null && !given.think() ? this : with(rampUp, given);
    }

    /** For clients that take the place of others. */
    public LoadConfig withoutRampUp() {
        return with(Duration.ZERO, terminals);
    }

    private LoadConfig with(Duration rampUp, @Nullable Terminals terminals) {
        return new LoadConfig(
                type, clients, rate, duration, transactions, seed, connectionLifetime, rampUp, warmUp, terminals);
    }

    public boolean onlyWatches() {
        return type.equals(NONE);
    }

    public String describe() {
        return Format.count(clients, "client") + ", " + describePace()
                + (rampUp.isZero() ? "" : ", ramping up for " + Format.duration(rampUp))
                + (warmUp.equals(rampUp) ? "" : ", warming up for " + Format.duration(warmUp))
                + (connectionLifetime == null
                        ? ""
                        : ", reconnecting "
                                + (connectionLifetime.isZero()
                                        ? "for each transaction"
                                        : "every " + Format.duration(connectionLifetime)));
    }

    private String describePace() {
        if (terminals == null) {
            return describe(rate);
        }
        if (rate != null) {
            return "at most " + describe(rate);
        }
        return terminals.think() ? "at the terminals' pace" : describe(rate);
    }

    public String describeEnd() {
        return describeEnd(duration, transactions == null ? OptionalLong.empty() : OptionalLong.of(transactions));
    }

    public static String describeEnd(@Nullable Duration duration, OptionalLong transactions) {
        if (transactions.isPresent()) {
            return "for " + Format.count(transactions.getAsLong(), "transaction");
        }
        return duration == null ? "until it is stopped" : "for " + Format.duration(duration);
    }

    public static String describe(@Nullable Double rate) {
        return rate == null
                ? "flat out"
                : BigDecimal.valueOf(rate).stripTrailingZeros().toPlainString() + " tps";
    }
}
