package io.pgsoak.load.client;

import io.pgsoak.pg.Failures;
import io.pgsoak.pg.SqlStates;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the workers' errors, each kind at most once a minute however many workers meet it. */
public final class Complaints {
    private static final Logger LOG = LoggerFactory.getLogger(Complaints.class);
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
