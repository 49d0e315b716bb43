package io.pgsoak.load.driver;

import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.SqlStates;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the workers' errors, each kind at most once a minute however many workers meet it. */
final class RateLimitedErrorLog {
    private static final Logger LOG = LoggerFactory.getLogger(RateLimitedErrorLog.class);
    private static final long QUIET_NANOS = Duration.ofMinutes(1).toNanos();

    private final Map<String, Long> loggedAt = new HashMap<>();

    synchronized void add(String what, Exception error) {
        String state = SqlStates.of(error);
        long now = System.nanoTime();
        Long last = loggedAt.get(what + state);
        if (last == null || now - last > QUIET_NANOS) {
            loggedAt.put(what + state, now);
            LOG.warn("{}: {}{}", what, Failures.describe(error), state.isEmpty() ? "." : " (SQLSTATE " + state + ").");
        }
    }
}
