package io.pgsoak.sample.server;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.os.Quietly;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Pooling;
import io.pgsoak.postgres.SqlStates;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The queue in one PgBouncer, once a second, from its console. */
public final class PoolSampler extends Sampler {
    private static final Duration AFTER_REFUSAL = Duration.ofMinutes(1);
    private static final int NETWORK_MILLIS = 3000;

    private final String pooler;
    private final String pool;
    private final String user;
    private final Database console;
    private volatile @Nullable Connection connection;
    private Instant nextAttempt = Instant.EPOCH;

    public PoolSampler(ConnectionString address) {
        super("pool " + address.hosts(), EVERY_SECOND, Option.RUNS_ALONE);
        pooler = address.hosts();
        user = requireNonNullElse(address.user(), System.getProperty("user.name"));
        pool = requireNonNullElse(address.database(), user);
        console = Pooling.console(address);
    }

    @Override
    public void read(SamplerConnection probe, Readings readings) {
        if (readings.now().isBefore(nextAttempt)) {
            return;
        }
        try (Statement statement = open().createStatement();
                ResultSet rows = statement.executeQuery("SHOW POOLS")) {
            long waiting = 0;
            long active = 0;
            double longest = 0;
            while (rows.next()) {
                if (pool.equals(rows.getString("database"))) {
                    waiting += rows.getLong("cl_waiting");
                    active += rows.getLong("sv_active");
                    longest = Math.max(longest, rows.getDouble("maxwait") + rows.getDouble("maxwait_us") / 1e6);
                }
            }
            readings.add(Metric.POOL_WAITING_CLIENTS.of(pooler), waiting);
            readings.add(Metric.POOL_ACTIVE_SERVERS.of(pooler), active);
            readings.add(Metric.POOL_LONGEST_WAIT_SECONDS.of(pooler), longest);
        } catch (SQLException e) {
            close();
            if (!Set.of(SqlStates.CANNOT_CONNECT, SqlStates.CONNECTION_FAILURE).contains(SqlStates.of(e))) {
                nextAttempt = readings.now().plus(AFTER_REFUSAL);
                readings.unavailable(
                        "Waits in the pooler at " + pooler,
                        "It answers: " + Failures.describe(e) + ". In PgBouncer, add " + Format.quote(user)
                                + " to stats_users.");
            }
        }
    }

    @Override
    public void close() {
        Connection open = connection;
        connection = null;
        Quietly.close(open);
    }

    private Connection open() throws SQLException {
        Connection open = connection;
        if (open == null) {
            open = console.connect("sampler");
            connection = open;
            open.setNetworkTimeout(Runnable::run, NETWORK_MILLIS);
        }
        return open;
    }
}
