package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.model.Secrets;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.SqlStates;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The user's own queries, each of which gives one number. One that fails costs its own value and no other. */
final class UserGaugeSampler extends Sampler {
    private static final Logger LOG = LoggerFactory.getLogger(UserGaugeSampler.class);

    /** The user's SQL means what it would in psql. It gets little time, since its snapshot holds vacuum back. */
    private static final String PREAMBLE = "SET search_path TO DEFAULT; SET statement_timeout = '2s'; ";

    /** A query that fails is left alone for this long, so as not to fill the server's log. */
    private static final Duration REST = Duration.ofMinutes(5);

    private final Map<String, String> queries;
    private final Map<String, Instant> failedAt = new HashMap<>();

    UserGaugeSampler(Map<String, String> queries) {
        super("user_gauges", Option.RUNS_ALONE);
        this.queries = new TreeMap<>(queries);
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        queries.forEach((name, sql) -> {
            if (failedAt.getOrDefault(name, Instant.EPOCH).plus(REST).isAfter(readings.now())) {
                return;
            }
            Optional<String> trouble = read(connection, name, sql, readings);
            if (trouble.isEmpty()) {
                failedAt.remove(name);
            } else if (failedAt.put(name, readings.now()) == null) {
                LOG.warn("sampling.queries.{} {}", name, trouble.get());
                readings.unavailable(
                        "The gauge " + name, "Correct sampling.queries." + name + ", which " + trouble.get());
            }
        });
        queries.keySet()
                .forEach(name -> readings.add(Metric.USER_QUERY_FAILING.of(name), failedAt.containsKey(name) ? 1 : 0));
    }

    private static Optional<String> read(SamplerConnection connection, String name, String sql, Readings readings) {
        List<QueryRow> rows;
        try {
            rows = connection.run(PREAMBLE + sql, 2);
        } catch (JdbiException e) {
            if (SqlStates.isConnectionLoss(e)) {
                throw e;
            }
            return Optional.of("fails: " + Secrets.mask(Failures.describe(e)) + ".");
        } finally {
            connection.leaveTransaction();
        }
        if (rows.isEmpty()) {
            return Optional.empty();
        }
        String column = rows.get(0).soleColumn().orElse(null);
        Object value = column == null ? null : rows.get(0).value(column);
        if (rows.size() > 1
                || column == null
                || !(value == null || value instanceof Number || value instanceof Boolean)) {
            return Optional.of("does not give one row with one number.");
        }
        readings.add(Metric.USER_QUERY_VALUE.of(name), rows.get(0).number(column));
        return Optional.empty();
    }
}
