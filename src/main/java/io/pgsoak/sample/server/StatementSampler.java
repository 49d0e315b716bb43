package io.pgsoak.sample.server;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Secrets;
import io.pgsoak.postgres.SqlStates;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** The busiest statements, where {@code pg_stat_statements} is installed. */
final class StatementSampler extends Sampler {
    private static final Duration MIN_INTERVAL = Duration.ofSeconds(15);
    private static final int MAX_NAMED = 30;

    /** A statement gets series of its own once it has taken this share of an interval's time. */
    private static final double NOTABLE_SHARE = 0.02;

    /** Statements that read the catalogs and statistics, as pgsoak's own do, are not the load and get no series. */
    private static final Pattern MONITORING = Pattern.compile(
            "\\bpg_(stat|class|catalog|database|settings|index|locks|ls_|read_|extension|column_size)|current_setting|pgstat|pgsoak_row");

    private static final String OF_THIS_DATABASE =
            " WHERE queryid IS NOT NULL AND dbid = (SELECT oid FROM pg_database WHERE datname = current_database())";
    private static final String NOT_PRELOADED = "55000";

    private record Usage(double calls, double seconds) {
        static final Usage NONE = new Usage(0, 0);

        Usage plus(Usage other) {
            return new Usage(calls + other.calls, seconds + other.seconds);
        }

        /** After a reset or an eviction the entry has begun anew. */
        Usage since(Usage earlier) {
            return calls < earlier.calls
                    ? this
                    : new Usage(calls - earlier.calls, Math.max(0, seconds - earlier.seconds));
        }
    }

    private final Set<String> named = new HashSet<>();
    private final Set<String> monitoring = new HashSet<>();
    private Map<String, Usage> before = Map.of();
    private @Nullable Instant beforeAt;
    private boolean refused;

    StatementSampler() {
        super("statements", interval -> Comparators.max(interval, MIN_INTERVAL));
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        List<QueryRow> extension = connection.rows("extension", Map.of("name", "pg_stat_statements"));
        try {
            if (!refused && !extension.isEmpty()) {
                read(connection, extension.get(0).text("schema") + ".pg_stat_statements", readings);
                return;
            }
        } catch (JdbiException e) {
            // Asking again would put an error into the server's log each time.
            refused = SqlStates.of(e).equals(NOT_PRELOADED);
            if (!refused) {
                throw e;
            }
        }
        readings.unavailable(
                "Statements", "CREATE EXTENSION pg_stat_statements, which must also be in shared_preload_libraries.");
    }

    private void read(SamplerConnection connection, String function, Readings readings) {

        Map<String, Usage> totals = new HashMap<>();
        for (QueryRow row : connection.run(
                "SELECT queryid, sum(calls) AS calls, sum(total_exec_time) / 1000 AS seconds FROM " + function
                        + "(false)" + OF_THIS_DATABASE + " GROUP BY 1",
                0)) {
            totals.put(
                    row.text("queryid"),
                    new Usage((double) row.whole("calls"), requireNonNullElse(row.number("seconds"), 0.0)));
        }
        Instant now = readings.now();
        if (beforeAt != null) {
            Map<String, Usage> used = new HashMap<>();
            totals.forEach((id, total) -> used.put(id, total.since(before.getOrDefault(id, Usage.NONE))));
            nameTheBusiest(used, connection, function, readings);
            report(used, Duration.between(beforeAt, now), readings);
        }
        before = totals;
        beforeAt = now;
    }

    private void nameTheBusiest(
            Map<String, Usage> used, SamplerConnection connection, String function, Readings readings) {
        monitoring.retainAll(used.keySet());
        Map<String, Usage> load = Maps.filterKeys(used, id -> !monitoring.contains(id));
        double all = load.values().stream().mapToDouble(Usage::seconds).sum();
        List<String> candidates = load.entrySet().stream()
                .filter(entry -> entry.getValue().seconds > NOTABLE_SHARE * all && !named.contains(entry.getKey()))
                .sorted(Comparator.comparingDouble(entry -> -entry.getValue().seconds))
                .map(Map.Entry::getKey)
                .toList();
        if (candidates.isEmpty() || named.size() >= MAX_NAMED) {
            return;
        }
        // Reading the texts is what costs, so it is done only for these.
        for (QueryRow row : connection.run(
                "SELECT DISTINCT ON (queryid) queryid, left(query, 2000) AS query FROM " + function + "(true)"
                        + OF_THIS_DATABASE + " AND queryid IN (" + String.join(", ", candidates) + ")",
                0)) {
            if (MONITORING.matcher(row.text("query")).find()) {
                monitoring.add(row.text("queryid"));
            } else if (named.size() < MAX_NAMED) {
                named.add(row.text("queryid"));
                readings.event(Event.Kind.STATEMENT, row.text("queryid"), Secrets.maskStatement(row.text("query")));
            }
        }
    }

    private void report(Map<String, Usage> used, Duration over, Readings readings) {
        Map<String, Usage> shown = new HashMap<>(Map.of(Metric.OTHERS, Usage.NONE));
        named.forEach(id -> shown.put(id, Usage.NONE));
        used.forEach((id, usage) -> shown.merge(named.contains(id) ? id : Metric.OTHERS, usage, Usage::plus));
        shown.forEach((id, usage) -> {
            readings.addIncrease(Metric.STATEMENT_CALLS.of(id), usage.calls, over);
            readings.addIncrease(Metric.STATEMENT_SECONDS.of(id), usage.seconds, over);
        });
    }
}
