package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import io.pgsoak.sample.statement.StatementWaits;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the database's active sessions wait for, and what the checkpointer does, once a second. */
final class WaitSampler extends Sampler {
    private static final Duration SECOND = Duration.ofSeconds(1);

    /** A wait that has not been seen for this long loses its series, until it comes again. */
    private static final Duration MEMORY = Duration.ofMinutes(10);

    private static final int MAX_WAITS = 100;
    private static final List<String> CHECKPOINTER_PHASES = List.of("idle", "write", "sync");

    private final Map<String, Instant> lastSeen = new HashMap<>();

    private final StatementWaits ofStatements;

    WaitSampler(StatementWaits ofStatements) {
        super("waits", EVERY_SECOND);
        this.ofStatements = ofStatements;
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        Map<String, Long> sessions = new HashMap<>();
        Instant now = readings.now();
        for (QueryRow row : connection.rows("waits")) {
            if (row.is("checkpointer")) {
                CHECKPOINTER_PHASES.forEach(phase -> readings.addIncrease(
                        Metric.CHECKPOINTER_SECONDS.of(phase), phase.equals(row.text("wait")) ? 1 : 0, SECOND));
                continue;
            }
            String wait = lastSeen.size() < MAX_WAITS || lastSeen.containsKey(row.text("wait"))
                    ? row.text("wait")
                    : Metric.OTHERS;
            sessions.merge(wait, row.whole("sessions"), Long::sum);
            lastSeen.put(wait, now);
            ofStatements.add(row.text("statement"), wait, (int) row.whole("sessions"));
        }
        lastSeen.values().removeIf(seen -> seen.isBefore(now.minus(MEMORY)));
        lastSeen.keySet()
                .forEach(wait -> readings.addIncrease(
                        Metric.WAIT_SECONDS.of(wait),
                        sessions.getOrDefault(wait, 0L).doubleValue(),
                        SECOND));
        if (connection.isMonitor()) {
            readings.add(
                    Metric.SESSIONS_ACTIVE.of(),
                    sessions.values().stream().mapToLong(Long::longValue).sum());
        } else {
            readings.needsMonitor(connection);
        }
    }
}
