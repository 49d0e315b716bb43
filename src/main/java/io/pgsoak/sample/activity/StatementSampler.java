package io.pgsoak.sample.activity;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.Secrets;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.pg.SqlStates;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Row;
import io.pgsoak.sample.Sampler;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** The busiest statements, where {@code pg_stat_statements} is installed. */
public final class StatementSampler implements Sampler {
    private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(15);
    private static final int MOST_NAMED = 30;

    /** A statement gets series of its own once it has taken this share of an interval's time. */
    private static final double NOTABLE_SHARE = 0.02;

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
    private Map<String, Usage> before = Map.of();
    private @Nullable Instant beforeAt;
    private boolean refused;

    @Override
    public String name() {
        return "statements";
    }

    @Override
    public Duration every(Duration interval) {
        return Collections.max(List.of(interval, SHORTEST_INTERVAL));
    }

    @Override
    public void read(Probe probe, Readings readings) {
        List<Row> extension = probe.rows("extension", Map.of("name", "pg_stat_statements"));
        try {
            if (!refused && !extension.isEmpty()) {
                read(probe, extension.get(0).text("schema") + ".pg_stat_statements", readings);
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
                "Statements",
                "Add pg_stat_statements to shared_preload_libraries, and CREATE EXTENSION pg_stat_statements.");
    }

    private void read(Probe probe, String function, Readings readings) {
        String ofThisDatabase =
                " WHERE queryid IS NOT NULL AND dbid = (SELECT oid FROM pg_database WHERE datname = current_database())";
        Map<String, Usage> totals = new HashMap<>();
        for (Row row : probe.run(
                "SELECT queryid, sum(calls) AS calls, sum(total_exec_time) / 1000 AS seconds FROM " + function
                        + "(false)" + ofThisDatabase + " GROUP BY 1",
                0)) {
            totals.put(
                    row.text("queryid"),
                    new Usage((double) row.whole("calls"), requireNonNullElse(row.number("seconds"), 0.0)));
        }
        Instant now = readings.now();
        if (beforeAt != null) {
            Map<String, Usage> used = new HashMap<>();
            totals.forEach((id, total) -> used.put(id, total.since(before.getOrDefault(id, Usage.NONE))));
            List<String> fresh = nameTheBusiest(used);
            report(used, Duration.between(beforeAt, now), readings);
            if (!fresh.isEmpty()) {
                probe.run(
                                "SELECT DISTINCT ON (queryid) queryid, left(query, 2000) AS query FROM " + function
                                        + "(true)" + ofThisDatabase + " AND queryid IN (" + String.join(", ", fresh)
                                        + ")",
                                0)
                        .forEach(row -> readings.event(
                                Event.Kind.STATEMENT, row.text("queryid"), Secrets.maskLiterals(row.text("query"))));
            }
        }
        before = totals;
        beforeAt = now;
    }

    private List<String> nameTheBusiest(Map<String, Usage> used) {
        double all = used.values().stream().mapToDouble(Usage::seconds).sum();
        List<String> fresh = used.entrySet().stream()
                .filter(entry -> entry.getValue().seconds > NOTABLE_SHARE * all && !named.contains(entry.getKey()))
                .sorted(Comparator.comparingDouble(entry -> -entry.getValue().seconds))
                .limit(MOST_NAMED - named.size())
                .map(Map.Entry::getKey)
                .toList();
        named.addAll(fresh);
        return fresh;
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
