package io.pgsoak.sample.statement;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.SqlText;
import io.pgsoak.model.Statements;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.SqlStates;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.SamplerConnection;
import io.pgsoak.sample.SamplingOverhead;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.JdbiException;

/** The tables that the named statements use, and how they are read. It needs no privilege on them. */
final class StatementTables {
    private static final int MAX_TABLES = 40;
    /** The server may take this long to show what a session has read. */
    private static final Duration COUNTING_DELAY = Duration.ofSeconds(30);

    private final Map<SeriesKey, Long> reported = new HashMap<>();
    private final Map<SeriesKey, Instant> awaitedSince = new HashMap<>();

    private final Map<String, String> texts = new HashMap<>();
    /** The rows of {@code statement_tables.13.sql}, by statement. */
    private final Map<String, List<QueryRow>> found = new HashMap<>();

    private final Set<String> sampled = new HashSet<>();

    void add(String statement, String text) {
        texts.put(statement, text);
    }

    /** Asks the catalog afresh. */
    List<QueryRow> lookUp(String statement, SamplerConnection connection) {
        Set<String> words = SqlText.words(texts.getOrDefault(statement, ""));
        List<QueryRow> rows = connection.rows(
                "statement_tables",
                Map.of(
                        "words", String.join("\1", words),
                        "verb",
                                Stream.of("delete", "insert", "update")
                                        .filter(words::contains)
                                        .findFirst()
                                        .orElse("select")));
        found.put(statement, rows);
        return rows;
    }

    void read(SamplerConnection connection, Readings readings) {
        Sets.difference(texts.keySet(), found.keySet())
                .immutableCopy()
                .forEach(statement -> lookUp(statement, connection));
        Set<String> oids = found.values().stream()
                .flatMap(List::stream)
                .filter(table -> table.is("stored") && admit(table.text("name")))
                .map(table -> table.text("oid"))
                .collect(Collectors.toSet());
        Map<String, Statements.Table> byOid = new HashMap<>();
        if (!oids.isEmpty()) {
            for (QueryRow row : connection.rows("table_reads", Map.of("oids", Sql.array(oids)))) {
                byOid.put(row.text("oid"), report(row, connection, readings));
            }
        }
        readings.fact(new Statements(Maps.transformValues(
                found,
                rows -> rows.stream()
                        .map(row -> byOid.get(row.text("oid")))
                        .filter(Objects::nonNull)
                        .toList())));
        // A table that has gone may be back under its name.
        found.values()
                .removeIf(rows -> rows.stream()
                        .map(row -> row.text("oid"))
                        .anyMatch(oid -> oids.contains(oid) && !byOid.containsKey(oid)));
    }

    private boolean admit(String table) {
        return sampled.contains(table) || (sampled.size() < MAX_TABLES && sampled.add(table));
    }

    private Statements.Table report(QueryRow row, SamplerConnection connection, Readings readings) {
        String name = row.text("name");
        reportReads(Metric.TABLE_SEQ_SCANS.of(name), row, "seq_scans", connection.overhead(), readings);
        readings.add(Metric.TABLE_ANALYZES.of(name), row.number("analyzes"));
        List.of("seq_scan", "index_scan", "entries")
                .forEach(by ->
                        reportReads(Metric.TABLE_ROWS_READ.of(name, by), row, by, connection.overhead(), readings));
        List.of("live", "dead", "inserted")
                .forEach(state -> readings.add(Metric.TABLE_ROWS.of(name, state), row.number(state)));
        if (!row.text("pending_query").isEmpty()) {
            try {
                readings.add(
                        Metric.TABLE_GIN_PENDING_PAGES.of(name),
                        connection.run(row.text("pending_query"), 1).get(0).number("pages"));
            } catch (JdbiException e) {
                if (!SqlStates.of(e).equals(SqlStates.LOCK_NOT_AVAILABLE)) {
                    throw e;
                }
            }
        }
        return new Statements.Table(name, row.text("gin_index"), row.text("brin_index"));
    }

    /** Leaves out what measuring bloat has read, which grows with the table as a scan of the load's would. */
    private void reportReads(SeriesKey key, QueryRow row, String counter, SamplingOverhead own, Readings readings) {
        long reads = row.whole(counter)
                - row.texts("parts").stream()
                        .mapToLong(part -> own.reads(Long.parseLong(part), counter))
                        .sum();
        if (reads >= reported.getOrDefault(key, reads)
                || awaitedSince
                        .computeIfAbsent(key, unused -> readings.now())
                        .plus(COUNTING_DELAY)
                        .isBefore(readings.now())) {
            awaitedSince.remove(key);
            reported.put(key, reads);
            readings.add(key, reads);
        }
    }
}
