package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.model.fact.LoginRefusal;
import io.pgsoak.pg.Failures;
import io.pgsoak.pg.SqlStates;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import java.time.Duration;
import org.jdbi.v3.core.JdbiException;

/** Whether the server answers. */
public record PulseSampler(String name) implements Sampler {

    @Override
    public Duration every(Duration interval) {
        return Duration.ofSeconds(1);
    }

    @Override
    public boolean isPulse() {
        return true;
    }

    @Override
    public boolean runsAlone() {
        return true;
    }

    @Override
    public void read(Probe probe, Readings readings) {
        long up = 0;
        String refusal = "";
        try {
            up = probe.row("pulse").whole("up");
        } catch (JdbiException e) {
            refusal = SqlStates.isAuthenticationFailure(e) ? Failures.quote(e) : "";
            throw e;
        } finally {
            readings.fact(new LoginRefusal(refusal));
            readings.add(Metric.TARGET_UP.of(), up);
        }
    }
}
