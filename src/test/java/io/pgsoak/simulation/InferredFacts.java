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
 * History keeps no facts, so this infers them from a recording's series. A table has no option but that which turns
 * autovacuum off. A session that holds the horizon is idle, or else the analyze that began first, if one is under way.
 */
final class InferredFacts {
    private static final Duration FORGOTTEN = Duration.ofSeconds(12);

    private final ServerSettings settings;

    /** When each table was last seen being analyzed, in the order in which that began. */
    private final Map<String, Instant> analyzed = new LinkedHashMap<>();

    private final boolean idle;

    InferredFacts(ServerSettings settings, boolean idle) {
        this.idle = idle;
        this.settings = settings;
    }

    List<EngineInput> restore(List<EngineInput> inputs) {
        return inputs.stream()
                .map(input -> input instanceof Sample sample
                        ? new Sample(sample.source(), sample.at(), sample.readings(), facts(sample))
                        : input)
                .toList();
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
                .collect(Collectors.toMap(
                        SeriesKey::subject,
                        key -> values.getOrDefault(Metric.AUTOVACUUM_ENABLED.of(key.subject()), 1.0) > 0
                                ? WatchedTables.Table.PLAIN
                                : new WatchedTables.Table(
                                        Map.of("autovacuum_enabled", "false"), "", 0, "", Map.of(), "")));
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
                                    "A process",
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
