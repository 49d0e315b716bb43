package io.pgsoak.sample;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.function.UnaryOperator;

/** How often to read what is dear and changes slowly: every 15 s, or less often where there is much, but four times a window. */
public record TrendInterval(Duration window) implements UnaryOperator<Duration> {
    private static final Duration USUAL = Duration.ofSeconds(15);
    private static final Duration FOR_EACH_ROW = Duration.ofMillis(15);

    @Override
    public Duration apply(Duration interval) {
        return Comparators.max(interval, Comparators.min(USUAL, window.dividedBy(4)));
    }

    /** The rest after reading so many statements, tables or sequences. */
    public Duration restAfter(int rows) {
        return Comparators.min(FOR_EACH_ROW.multipliedBy(rows), window.dividedBy(4));
    }
}
