package io.pgsoak.config;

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
    private static final long MAX_TRANSACTIONS = 1_000_000_000_000_000L;

    /** The type for watching load that comes from elsewhere. */
    public static final String NONE = "none";

    /**
     * TPC-C's users, who key in and think between transactions. They set the pace, and a rate is only a ceiling.
     *
     * @param count null for the specification's ten to a warehouse
     * @param keyingTime as a multiple of the specification's
     * @param thinkTime likewise
     */
    public record Terminals(@Nullable Integer count, double keyingTime, double thinkTime) {
        static final int MAX = 2_000_000;

        /** Null where each client is its own terminal, and never waits. */
        public static @Nullable Terminals read(ConfigNode workload) {
            Terminals read = new Terminals(
                    workload.has("terminals") ? Integer.valueOf((int) workload.whole("terminals", 1, MAX)) : null,
                    workload.number("keyingTime", 0, 1000),
                    workload.number("thinkTime", 0, 1000));
            return read.count == null && !read.think() ? null : read;
        }

        /** Whether they wait at all, so that throughput follows from their number, and varies by chance. */
        public boolean think() {
            return keyingTime > 0 || thinkTime > 0;
        }
    }

    static LoadConfig read(ConfigNode workload) {
        Duration rampUp = lead(workload, "rampUp");
        Duration warmUp = Collections.max(List.of(rampUp, lead(workload, "warmUp")));
        Long transactions =
                workload.has("transactions") ? Long.valueOf(workload.whole("transactions", 1, MAX_TRANSACTIONS)) : null;
        if (transactions != null) {
            workload.derive("duration", "forever");
        }
        Duration duration = null;
        if (!workload.text("duration").strip().equalsIgnoreCase("forever")) {
            duration = workload.duration("duration", Duration.ofSeconds(1), Duration.ofDays(3650));
            if (duration.toMillisPart() != 0) {
                throw workload.wrong("duration", "a whole number of seconds, or forever");
            }
            duration = duration.plus(warmUp);
        }
        String type = workload.text("type").strip().toLowerCase(Locale.ROOT);
        for (String key : List.of("rate", "transactions")) {
            if (type.equals(NONE) && workload.has(key)) {
                throw SoakException.badInput(
                        "workload." + key + " is set, but workload.type none drives no load.",
                        "Remove one of the two.");
            }
        }
        return new LoadConfig(
                type,
                (int) workload.whole("clients", 1, 10_000),
                workload.has("rate") ? Double.valueOf(workload.number("rate", MIN_RATE, MAX_RATE)) : null,
                duration,
                transactions,
                workload.has("seed") ? Long.valueOf(workload.whole("seed", 0, Long.MAX_VALUE)) : null,
                workload.has("connectionLifetime")
                        ? workload.durationOr(
                                "transaction", "connectionLifetime", Duration.ofSeconds(1), Duration.ofDays(3650))
                        : null,
                rampUp,
                warmUp,
                type.equals("tpcc") ? Terminals.read(workload) : null);
    }

    private static Duration lead(ConfigNode workload, String key) {
        Duration lead = workload.has(key) ? workload.duration(key, Duration.ZERO, Duration.ofDays(1)) : Duration.ZERO;
        if (lead.toMillisPart() != 0) {
            throw workload.wrong(key, "a whole number of seconds");
        }
        return lead;
    }

    /** For clients that take the place of others. */
    public LoadConfig withoutRampUp() {
        return new LoadConfig(
                type,
                clients,
                rate,
                duration,
                transactions,
                seed,
                connectionLifetime,
                Duration.ZERO,
                warmUp,
                terminals);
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
