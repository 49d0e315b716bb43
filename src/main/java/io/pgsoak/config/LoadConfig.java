package io.pgsoak.config;

import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How load is applied, whatever the workload.
 *
 * @param type the kind of workload
 * @param rate transactions a second; null for as fast as the server goes
 * @param duration whole seconds; null for no end
 * @param seed null to draw one for each run
 * @param connectionLifetime zero for a connection for each transaction; null for no limit
 */
public record LoadConfig(
        String type,
        int clients,
        @Nullable Double rate,
        @Nullable Duration duration,
        @Nullable Long seed,
        @Nullable Duration connectionLifetime) {
    public static final double LEAST_RATE = 0.001;
    public static final double MOST_RATE = 100_000_000;
    /** The type for watching load that comes from elsewhere. */
    public static final String NONE = "none";

    static LoadConfig read(Section workload) {
        Duration duration = null;
        if (!workload.text("duration").strip().equalsIgnoreCase("forever")) {
            duration = workload.duration("duration", Duration.ofSeconds(1), Duration.ofDays(3650));
            if (duration.toMillisPart() != 0) {
                throw workload.wrong("duration", "a whole number of seconds, or forever");
            }
        }
        String type = workload.text("type").strip().toLowerCase(Locale.ROOT);
        if (type.equals(NONE) && workload.has("rate")) {
            throw SoakException.badInput(
                    "workload.rate is set, but workload.type none drives no load.", "Remove one of the two.");
        }
        return new LoadConfig(
                type,
                (int) workload.whole("clients", 1, 10_000),
                workload.has("rate") ? Double.valueOf(workload.number("rate", LEAST_RATE, MOST_RATE)) : null,
                duration,
                workload.has("seed") ? Long.valueOf(workload.whole("seed", 0, Long.MAX_VALUE)) : null,
                workload.has("connectionLifetime")
                        ? workload.durationOr(
                                "transaction", "connectionLifetime", Duration.ofSeconds(1), Duration.ofDays(3650))
                        : null);
    }

    public boolean onlyWatches() {
        return type.equals(NONE);
    }

    public String describe() {
        return Words.count(clients, "client") + ", " + describe(rate)
                + (connectionLifetime == null
                        ? ""
                        : ", reconnecting "
                                + (connectionLifetime.isZero()
                                        ? "for each transaction"
                                        : "every " + Words.duration(connectionLifetime)));
    }

    public static String describe(@Nullable Double rate) {
        return rate == null
                ? "flat out"
                : BigDecimal.valueOf(rate).stripTrailingZeros().toPlainString() + " tps";
    }
}
