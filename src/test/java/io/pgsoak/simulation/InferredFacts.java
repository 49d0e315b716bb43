package io.pgsoak.simulation;

import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Fact;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.WatchedTables;
import io.pgsoak.model.XminHolders;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A recording keeps no facts, so this infers them from its series. A table has no option but that which turns
 * autovacuum off, and an index is a B-tree of the table whose name it begins with. A session that holds the horizon is idle, or
 * else the analyze that began first, if one is under way. Where a recording lacks them, a relation's size is its live bytes and
 * its bloat, and a table's inserts are its deletes and its growth.
 */
final class InferredFacts {
    private static final Duration FORGOTTEN = Duration.ofSeconds(12);

    private final ServerSettings settings;

    /** When each table was last seen being analyzed, in the order in which that began. */
    private final Map<String, Instant> analyzed = new LinkedHashMap<>();

    private final Map<List<String>, Double> mostRows = new LinkedHashMap<>();
    private final boolean idle;

    InferredFacts(ServerSettings settings, boolean idle) {
        this.idle = idle;
        this.settings = settings;
    }

    List<EngineInput> restore(List<EngineInput> inputs) {
        return inputs.stream()
                .map(input -> input instanceof Sample sample
                        ? new Sample(sample.source(), sample.at(), readings(sample), facts(sample))
                        : input)
                .toList();
    }

    private List<Reading> readings(Sample sample) {
        Map<SeriesKey, Reading> all = new LinkedHashMap<>();
        sample.readings().forEach(reading -> all.put(reading.key(), reading));
        for (Reading reading : sample.readings()) {
            List<String> labels = reading.key().labels();
            if (reading.key().metric() == Metric.RELATION_BLOAT_BYTES) {
                Reading live = all.get(new SeriesKey(Metric.RELATION_LIVE_BYTES, labels));
                all.computeIfAbsent(
                        new SeriesKey(Metric.RELATION_SIZE_BYTES, labels),
                        key -> new Reading(key, live.value() + reading.value()));
            } else if (reading.key().metric() == Metric.ROWS_DELETED) {
                double rows = all.get(new SeriesKey(Metric.LIVE_ROWS, labels)).value();
                double added = Math.max(0, rows - mostRows.getOrDefault(labels, rows));
                mostRows.merge(labels, rows, Math::max);
                all.computeIfAbsent(
                        new SeriesKey(Metric.ROWS_INSERTED, labels),
                        key -> new Reading(key, reading.value() + added, reading.epoch(), reading.seconds()));
            }
        }
        return List.copyOf(all.values());
    }

    private static WatchedTables.Table table(String name, Map<SeriesKey, Double> values) {
        boolean enabled = values.getOrDefault(Metric.AUTOVACUUM_ENABLED.of(name), 1.0) > 0;
        Map<String, String> indexes = values.keySet().stream()
                .filter(key -> key.metric() == Metric.RELATION_BLOAT_BYTES
                        && key.labels().contains("index")
                        && key.subject().startsWith(name + "_"))
                .collect(Collectors.toMap(SeriesKey::subject, key -> "btree"));
        return new WatchedTables.Table(
                enabled ? Map.of() : Map.of("autovacuum_enabled", "false"), "", 0, "", indexes, "", true);
    }

    private List<Fact> facts(Sample sample) {
        Map<SeriesKey, Double> values =
                sample.readings().stream().collect(Collectors.toMap(Reading::key, Reading::value));
        analyzed.values().removeIf(seen -> seen.plus(FORGOTTEN).isBefore(sample.at()));
        values.keySet().stream()
                .filter(key -> key.metric() == Metric.VACUUM_PROGRESS_RATIO
                        && key.labels().contains("analyzing"))
                .sorted()
                .forEach(key -> analyzed.put(key.subject(), sample.at()));

        List<Fact> facts = new ArrayList<>(List.of(settings));
        Map<String, WatchedTables.Table> tables = values.keySet().stream()
                .filter(key -> key.metric() == Metric.DEAD_ROWS)
                .collect(Collectors.toMap(SeriesKey::subject, key -> table(key.subject(), values)));
        if (!tables.isEmpty()) {
            facts.add(new WatchedTables(tables));
        }
        Double age = values.get(Metric.HORIZON_AGE_XIDS.of("session"));
        if (age != null) {
            Duration held = Duration.ofSeconds(
                    values.get(Metric.HORIZON_HELD_SECONDS.of("session")).longValue());

            facts.add(new XminHolders(
                    (idle ? Stream.of("") : analyzed.keySet().stream().limit(1))
                            .map(table -> new XminHolders.Holder(
                                    XminHolders.Kind.SESSION,
                                    XminHolders.Scope.DATABASE,
                                    idle ? "session" : "autovacuum",
                                    idle ? "A process" : "A process (autovacuum worker, analyzing)",
                                    "",
                                    "0",
                                    idle ? XminHolders.Doing.IDLE : XminHolders.Doing.AUTOANALYZE,
                                    table,
                                    age.longValue(),
                                    held))
                            .toList()));
        }
        return facts;
    }
}
