package io.pgsoak.sample.space;

import io.pgsoak.model.Metric;
import io.pgsoak.model.RelationNames;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.ShardNames;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The gauges of relations: under their own names for those that have a place, and summed for the others. */
final class RelationLevels {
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

    /** The first page of its index. */
    private static final long EMPTY_TOAST_BYTES = 8192;

    private final TopRelations topRelations;
    private final boolean shards;
    /** The labels under which a node's other shards are summed, by what they belong to. */
    private final Set<String> rests = new HashSet<>();

    RelationLevels(TopRelations topRelations, boolean shards) {
        this.topRelations = topRelations;
        this.shards = shards;
    }

    void add(List<Relation> relations, Instant now, Map<SeriesKey, Double> levels) {
        for (Relation relation : relations) {
            if (relation.hasSize()) {
                addTotals(relation, levels);
            }
            if (relation.table.watched && relation.hasSize()) {
                addSpace(relation, now, levels);
            }
            if (relation.table.watched && relation.hasRows()) {
                addTable(relation, levels);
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
        if (named && relation.toastBytes > EMPTY_TOAST_BYTES) {
            levels.put(Metric.RELATION_TOAST_BYTES.of(label), (double) relation.toastBytes);
        }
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

    String label(Relation relation) {
        if (topRelations.has(relation) || !shards) {
            return topRelations.has(relation) ? relation.name() : Metric.OTHERS;
        }
        String rest = ShardNames.restOf(relation.name());
        return rests.contains(rest) || (rests.size() < 2 * TopRelations.PLACES && rests.add(rest))
                ? rest
                : Metric.OTHERS;
    }
}
