package io.pgsoak.sample.server;

import io.pgsoak.model.LoginRefusal;
import io.pgsoak.model.Metric;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.SqlStates;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import org.jdbi.v3.core.JdbiException;
import picocli.CommandLine.Option;

/** Whether the server answers. */
final class LivenessSampler extends Sampler {

    LivenessSampler(String name) {
        super(name, EVERY_SECOND, Option.RUNS_ALONE, Option.LIVENESS, Option.NO_BACKOFF);
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        long up = 0;
        String refusal = "";
        try {
            up = connection.row("pulse").whole("up");
        } catch (JdbiException e) {
            refusal = SqlStates.isAuthenticationFailure(e) ? Failures.quote(e) : "";
            throw e;
        } finally {
            readings.fact(new LoginRefusal(refusal));
            readings.add(Metric.TARGET_UP.of(), up);
        }
    }
}
