package io.pgsoak.sample.activity;

import io.pgsoak.load.LoadDriver;
import io.pgsoak.pg.SqlStates;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.JdbiException;

/**
 * Frees clients whose packets are dropped. A time limit would also cut off those that wait for a lock, and leave their
 * backends behind, so the server is asked instead: a client goes on waiting only while its backend is at work.
 */
public final class UnansweredSampler implements Sampler {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(5);

    private final LoadDriver driver;

    public UnansweredSampler(LoadDriver driver) {
        this.driver = driver;
    }

    @Override
    public String name() {
        return "unanswered";
    }

    @Override
    public Duration every(Duration interval) {
        return Collections.min(List.of(interval, LONGEST_INTERVAL));
    }

    @Override
    public boolean runsAlone() {
        return true;
    }

    @Override
    public boolean backsOff() {
        return false;
    }

    @Override
    public void read(Probe probe, Readings readings) {
        List<LoadDriver.Unanswered> waiting = driver.unansweredFor(PATIENCE);
        if (waiting.isEmpty()) {
            return;
        }
        Set<Long> busy = new HashSet<>();
        try (probe) {
            probe.rows("busy_backends").forEach(row -> busy.add(row.whole("pid")));
        } catch (JdbiException e) {
            // A server that turns us away in words is alive, and may be working on those statements.
            if (!SqlStates.of(e).startsWith("08")) {
                throw e;
            }
        }
        waiting.stream()
                .filter(statement -> !busy.contains((long) statement.backendPid()))
                .forEach(statement -> statement.abandon().run());
    }
}
