package io.pgsoak.sample.space;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.RelationNames;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.ShardNames;
import io.pgsoak.model.WatchedTables;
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
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Every table's counters and every relation's size, with the cheap estimate of its bloat. The worst are named, and the
 * rest summed.
 */
public final class RelationSampler extends Sampler {
    /** Counters are cheap, but a size opens the relation and looks at its files. Beyond this many, they take turns. */
    private static final int SIZES_A_TURN = 500;

    /** One that is not watched, and shows no sign of change, is sized this often. */
    private static final Duration IDLE_SIZING = Duration.ofMinutes(5);

    /** The limit in {@code tables.13.sql}. */
    private static final int MAX_TABLES = 50_000;

    private static final Map<String, Metric> NAMED_GAUGES = Map.of(
            "trigger",
            Metric.VACUUM_TRIGGER_ROWS,
            "enabled",
            Metric.AUTOVACUUM_ENABLED,
            "vacuuming",
            Metric.VACUUM_RUNNING,
            "locked_out",
            Metric.VACUUM_LOCKED_OUT,
            "all_visible",
            Metric.ALL_VISIBLE_RATIO,
            "xid_age",
            Metric.RELATION_AGE_XIDS,
            "multixact_age",
            Metric.RELATION_AGE_MULTIXACTS);

    /** What answers its queries, by the names of their files. */
    public interface Catalog {
        List<QueryRow> rows(String query, Map<String, ?> arguments);
    }

    private final RelationRegistry registry;
    private final TopRelations topRelations;
    private final boolean shards;

    /** The labels under which a node's other shards are summed, by what they belong to. */
    private final Set<String> rests = new HashSet<>();

    /** Rises that have been read and not yet passed on, since settling reads too. */
    private final Map<SeriesKey, Double> rises = new HashMap<>();

    private @Nullable Instant reportedAt;
    private @Nullable Instant countedAt;

    /** Takes whether it watches a node of a cluster. */
    public RelationSampler(RelationRegistry registry, boolean shards) {
        super("relations", Option.SETTLES);
        this.shards = shards;
        this.topRelations = new TopRelations(shards ? TopRelations.PLACES_ON_A_NODE : TopRelations.PLACES);
        this.registry = registry;
    }

    @Override
    public void settle(SamplerConnection connection, Readings readings) {
        count(connection::rows, readings);
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        read(connection::rows, readings);
    }

    public void read(Catalog catalog, Readings readings) {
        count(catalog, readings);
        Instant now = readings.now();
        Map<SeriesKey, Double> levels = new HashMap<>();

        synchronized (registry) {
            registry.grown().ifPresent(grown -> {
                readings.add(Metric.LIVE_GROWTH_BYTES.of(), grown.liveBytes());
                readings.add(Metric.BLOAT_GROWTH_BYTES.of(), grown.bloatBytes());
            });
            levels.put(Metric.TABLES_WATCHED.of(), 0.0);
            registry.relations().stream().filter(Relation::hasSize).forEach(relation -> addTotals(relation, levels));
            List<Relation> watched = registry.watched();
            for (Relation relation : watched) {
                if (relation.hasSize()) {
                    addSpace(relation, now, levels);
                }
                if (relation.hasRows()) {
                    addTable(relation, levels);
                }
            }
            TableFreezes.readDue(watched.stream().filter(Relation::hasRows).toList(), readings);
            readings.fact(tables(watched.stream().filter(topRelations::has).toList()));
        }
        levels.forEach(readings::add);

        Instant since = reportedAt;
        if (since != null) {
            rises.forEach((key, rise) -> readings.addIncrease(key, rise, Duration.between(since, now)));
        }
        rises.clear();
        reportedAt = now;
    }

    private static WatchedTables tables(List<Relation> named) {
        Map<String, WatchedTables.Table> tables = new HashMap<>();
        named.stream()
                .filter(Relation::hasRows)
                .forEach(table -> tables.put(
                        table.name(),
                        new WatchedTables.Table(
                                table.options(),
                                table.row.text("lock"),
                                table.row.whole("vacuum_pid"),
                                table.row.text("toast_name"),
                                named.stream()
                                        .filter(index -> !index.hasRows() && index.table == table)
                                        .map(Relation::name)
                                        .collect(Collectors.toSet()))));
        return new WatchedTables(tables);
    }

    private void count(Catalog catalog, Readings readings) {
        List<QueryRow> tables = catalog.rows("tables", Map.of());
        Instant now = readings.now();
        registry.update(tables, catalog.rows("indexes", Map.of()), tables.size() < MAX_TABLES, now);
        if (tables.size() == MAX_TABLES) {
            readings.unavailable(
                    "All but the " + Format.number(MAX_TABLES) + " largest tables",
                    "pgsoak watches no more than that.");
        }
        if (!tables.isEmpty() && tables.get(0).number("dead") == null) {
            readings.unavailable(
                    "Dead rows, writes and vacuums",
                    "A standby does not count them, nor a server without track_counts. Watch the primary, with track_counts = on.");
        }
        String due;
        synchronized (registry) {
            List<Relation> watched = registry.watched();
            topRelations.choose(watched, now);
            List<Relation> withRows = watched.stream().filter(Relation::hasRows).toList();
            for (Relation table : withRows) {
                table.formerOptions()
                        .ifPresent(former -> readings.event(
                                Event.Kind.SETTING_CHANGED,
                                table.name(),
                                "The options of " + table.name() + " changed from (" + former + ") to ("
                                        + table.row.text("options") + ")."));
                if (table.row.number("dead") != null) {
                    Relation.COUNTERS.forEach((column, metric) ->
                            rises.merge(metric.of(label(table)), (double) table.rise(column), Double::sum));
                }
            }
            TableFreezes.announce(withRows, requireNonNullElse(countedAt, now), readings);
            countedAt = now;
            due = dueForSizing(now);
        }
        registry.resize(sizes(catalog, due), now);
    }

    /** The named relations, then those that have changed, then those that have waited longest; as an array literal. */
    private String dueForSizing(Instant now) {
        Comparator<Relation> urgency = Comparator.comparing((Relation relation) -> !topRelations.has(relation))
                .thenComparing(
                        relation -> !(relation.sizeIsStale && (relation.sizedAt != null || relation.table.rows > 0)))
                .thenComparing(relation -> requireNonNullElse(relation.sizedAt, Instant.EPOCH));
        return registry.relations().stream()
                .filter(Relation::hasSize)
                .filter(relation -> relation.table.watched
                        || relation.sizeIsStale
                        || requireNonNullElse(relation.sizedAt, Instant.EPOCH)
                                .plus(IDLE_SIZING)
                                .isBefore(now))
                .collect(com.google.common.collect.Comparators.least(SIZES_A_TURN, urgency))
                .stream()
                .map(relation -> Long.toString(relation.oid))
                .collect(Collectors.joining(",", "{", "}"));
    }

    /** The query passes over locked relations. If one is locked just as it runs, the second try knows of that lock. */
    private static List<QueryRow> sizes(Catalog catalog, String oids) {
        for (int attempt = 1; ; attempt++) {
            try {
                return catalog.rows("sizes", Map.of("oids", oids));
            } catch (JdbiException e) {
                if (attempt == 3 || !SqlStates.of(e).equals(SqlStates.LOCK_NOT_AVAILABLE)) {
                    throw e;
                }
            }
        }
    }

    /** Every relation counts in these, watched or not. */
    private static void addTotals(Relation relation, Map<SeriesKey, Double> levels) {
        RelationNames.Part part = relation.part();
        long toast = part == RelationNames.Part.HEAP ? Math.min(relation.bytes, relation.toastBytes) : 0;
        levels.merge(Metric.DATABASE_PART_BYTES.of(part.label()), (double) (relation.bytes - toast), Double::sum);
        levels.merge(Metric.DATABASE_PART_BYTES.of(RelationNames.Part.TOAST.label()), (double) toast, Double::sum);
        levels.merge(
                Metric.UNEXPLAINED_BYTES.of(),
                relation.measurement == null ? Math.rint(relation.unexplained.bytes()) : 0,
                Double::sum);
    }

    private void addSpace(Relation relation, Instant now, Map<SeriesKey, Double> levels) {
        // The totals go on with a locked relation's last size, so that they do not dip.
        RelationRegistry.Split split =
                relation.counted == null || relation.measurement == null ? null : relation.counted;
        if (split != null) {
            levels.merge(Metric.LIVE_BYTES.of(), (double) split.liveBytes(), Double::sum);
            levels.merge(Metric.BLOAT_BYTES.of(), (double) split.bloatBytes(), Double::sum);
        }
        boolean named = topRelations.has(relation);
        if (named && (relation.locked || relation.sizedAt == null)) {
            return;
        }
        String label = label(relation);
        String kind = relation.kind.label();
        levels.merge(Metric.RELATION_SIZE_BYTES.of(label, kind), (double) relation.bytes, Double::sum);
        if (relation.measurement == null) {
            levels.merge(
                    Metric.RELATION_UNEXPLAINED_BYTES.of(label, kind),
                    Math.rint(relation.unexplained.bytes()),
                    Double::sum);
        }
        relation.split().ifPresent(present -> {
            levels.merge(Metric.RELATION_LIVE_BYTES.of(label, kind), (double) present.liveBytes(), Double::sum);
            levels.merge(Metric.RELATION_BLOAT_BYTES.of(label, kind), (double) present.bloatBytes(), Double::sum);
            if (named && relation.measurement != null && relation.measuredAt != null) {
                levels.put(
                        Metric.BLOAT_MEASUREMENT_AGE_SECONDS.of(
                                label, relation.measurement.method().label()),
                        (double) Duration.between(relation.measuredAt, now).toSeconds());
            }
        });
    }

    private void addTable(Relation table, Map<SeriesKey, Double> levels) {
        String label = label(table);
        levels.merge(Metric.TABLES_WATCHED.of(), table.isTable() ? 1.0 : 0.0, Double::sum);
        Double dead = table.row.number("dead");
        if (dead != null) {
            levels.merge(Metric.DEAD_ROWS.of(label), dead, Double::sum);
        }
        if (dead != null || table.measurement != null) {
            levels.merge(Metric.LIVE_ROWS.of(label), Math.rint(table.rows), Double::sum);
        }
        if (topRelations.has(table)) {
            if (table.uncountedRows > 0) {
                levels.put(Metric.DEAD_ROWS_UNCOUNTED.of(label), table.uncountedRows);
            }
            NAMED_GAUGES.forEach((column, metric) -> Optional.ofNullable(table.row.number(column))
                    .ifPresent(value -> levels.put(metric.of(label), value)));
        }
    }

    private String label(Relation relation) {
        if (topRelations.has(relation) || !shards) {
            return topRelations.has(relation) ? relation.name() : Metric.OTHERS;
        }
        String rest = ShardNames.restOf(relation.name());
        return rests.contains(rest) || (rests.size() < 2 * TopRelations.PLACES && rests.add(rest))
                ? rest
                : Metric.OTHERS;
    }
}
