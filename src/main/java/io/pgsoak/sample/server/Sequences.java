package io.pgsoak.sample.server;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Counters;
import io.pgsoak.postgres.Sql;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.SamplerConnection;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The sequences that the user may read, by their OIDs, each with the last value that it can give. */
final class Sequences {
    /** Reading a sequence locks it, and a transaction has room for only so many locks. */
    private static final int VALUES_A_QUERY = 200;

    private static final int VALUES_A_TURN = 1000;
    /** The catalog is read again after this many times as long as that takes at best, unless it is cheap. */
    private static final int CATALOG_REST = 2000;

    private static final int MAX_GRANTS = 10;
    private static final Duration CHEAP = Duration.ofMillis(10);

    private final Map<String, QueryRow> rows = new HashMap<>();
    private Iterator<String> turns = Collections.emptyIterator();
    private Duration quickest = Duration.ofMinutes(1);
    private Instant catalogDue = Instant.EPOCH;

    Set<String> oids() {
        return rows.keySet();
    }

    /** The present values of some, and of those whose turn it is. */
    Map<String, Long> values(Set<String> wanted, SamplerConnection connection, Readings readings) {
        if (!readings.now().isBefore(catalogDue)) {
            readCatalog(connection, readings);
        }
        if (!turns.hasNext()) {
            turns = List.copyOf(rows.keySet()).iterator();
        }
        Set<String> due = new HashSet<>(wanted);
        Iterators.addAll(due, Iterators.limit(turns, VALUES_A_TURN));
        due.retainAll(rows.keySet());
        Map<String, Long> values = new HashMap<>();
        for (List<String> some : Iterables.partition(due, VALUES_A_QUERY)) {
            connection
                    .rows("sequence_values", Map.of("oids", Sql.array(some)))
                    .forEach(row -> values.put(row.text("oid"), row.whole("value")));
        }
        return values;
    }

    void readAgain(Set<String> oids, SamplerConnection connection) {
        if (!oids.isEmpty()) {
            List<QueryRow> fresh = connection.rows("sequences", Map.of("oids", Sql.array(oids)));
            rows.keySet().removeAll(oids);
            keep(fresh);
        }
    }

    Optional<Counters.Counter> counter(String oid) {
        return Optional.ofNullable(rows.get(oid)).map(row -> {
            String column = row.text("narrow_column");
            return new Counters.Counter(
                    Cause.SEQUENCE,
                    row.text("subject"),
                    "The sequence " + row.text("name")
                            + (column.isEmpty()
                                    ? ""
                                    : ", whose values go into the column " + column + " of " + row.text("subject")
                                            + " (" + row.text("type") + "),"),
                    new BigDecimal(row.text("last")).abs().doubleValue(),
                    column.isEmpty() ? "" : row.text("subject") + " ALTER " + column,
                    row.is("own_limit") ? row.text("name") : "");
        });
    }

    double left(String oid, long value) {
        QueryRow row = requireNonNull(rows.get(oid));
        return Math.max(
                0,
                new BigDecimal(row.text("last"))
                                .subtract(BigDecimal.valueOf(value))
                                .doubleValue()
                        * (double) row.whole("direction"));
    }

    private void readCatalog(SamplerConnection connection, Readings readings) {
        Instant began = readings.now();
        List<QueryRow> all = connection.rows("sequences", Map.of("oids", Sql.array(List.of())));
        String grants = all.stream()
                .filter(sequence -> !sequence.is("readable"))
                .map(sequence -> sequence.text("schema"))
                .distinct()
                .limit(MAX_GRANTS)
                .map(schema -> connection.grant("SELECT ON ALL SEQUENCES IN SCHEMA " + schema))
                .collect(Collectors.joining(" "));
        if (!grants.isEmpty()) {
            readings.unavailable("Sequences", grants);
        }
        rows.clear();
        keep(all);
        quickest = Comparators.min(quickest, Duration.between(began, readings.now()));
        catalogDue = quickest.compareTo(CHEAP) < 0 ? began : began.plus(quickest.multipliedBy(CATALOG_REST));
    }

    private void keep(List<QueryRow> fresh) {
        fresh.stream().filter(row -> row.is("readable")).forEach(row -> rows.put(row.text("oid"), row));
    }
}
