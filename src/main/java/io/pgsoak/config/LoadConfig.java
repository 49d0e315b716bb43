package io.pgsoak.config;

import io.pgsoak.model.Words;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How load is applied, whatever the workload.
 *
 * @param rate transactions a second; null for as fast as the server goes
 * @param duration whole seconds; null for no end
 * @param seed null to draw one for each run
 */
public record LoadConfig(
        int clients,
        @Nullable Double rate,
        @Nullable Duration duration,
        @Nullable Long seed) {
    static LoadConfig read(Section workload) {
        Duration duration = null;
        if (!workload.text("duration").strip().equalsIgnoreCase("forever")) {
            duration = workload.duration("duration", Duration.ofSeconds(1), Duration.ofDays(3650));
            if (duration.toMillisPart() != 0) {
                throw workload.wrong("duration", "a whole number of seconds, or forever");
            }
        }
        return new LoadConfig(
                (int) workload.whole("clients", 1, 10_000),
                workload.has("rate") ? Double.valueOf(workload.number("rate", 0.001, 100_000_000)) : null,
                duration,
                workload.has("seed") ? Long.valueOf(workload.whole("seed", 0, Long.MAX_VALUE)) : null);
    }

    public String describe() {
        return Words.count(clients, "client") + ", "
                + (rate == null
                        ? "flat out"
                        : BigDecimal.valueOf(rate).stripTrailingZeros().toPlainString() + " tps");
    }
}
