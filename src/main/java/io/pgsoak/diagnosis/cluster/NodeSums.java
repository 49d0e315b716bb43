package io.pgsoak.diagnosis.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Node;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.ShardNames;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;

/** What one sampler has read on all nodes, as one frame: shards as their tables, a few figures for each node, and their skew. */
final class NodeSums {
    /** For these the worst node stands for all. The rest add up. */
    private static final Set<Metric> WORST = Sets.immutableEnumSet(
            Metric.BLOAT_MEASUREMENT_AGE_SECONDS,
            Metric.RELATION_AGE_XIDS,
            Metric.RELATION_AGE_MULTIXACTS,
            Metric.VACUUM_RUNNING,
            Metric.VACUUM_LOCKED_OUT,
            Metric.VACUUM_SLEEPING,
            Metric.VACUUM_INDEX_PASSES,
            Metric.VACUUM_ELAPSED_SECONDS,
            Metric.AUTOVACUUM_NAPTIME_SECONDS,
            Metric.XIDS_ASSIGNED,
            Metric.SERVER_AGE_XIDS,
            Metric.SERVER_AGE_MULTIXACTS,
            Metric.FREEZE_MAX_AGE_XIDS,
            Metric.MULTIXACTS_ASSIGNED,
            Metric.FREEZE_MAX_AGE_MULTIXACTS,
            Metric.HORIZON_AGE_XIDS,
            Metric.HORIZON_HELD_SECONDS,
            Metric.WAL_ARCHIVE_FAILING,
            Metric.REPLICA_LAG_BYTES,
            Metric.REPLICA_LAG_SECONDS,
            Metric.REPLICA_BEHIND_SECONDS,
            Metric.CHECKPOINT_RUNNING,
            Metric.CHECKPOINTER_SECONDS,
            Metric.CHECKPOINT_TIMEOUT_SECONDS,
            Metric.DISK_BYTES,
            Metric.DISK_OPERATIONS,
            Metric.DISK_LATENCY_SECONDS,
            Metric.DISK_BUSY_SECONDS,
            Metric.NODE_HORIZON_HELD_SECONDS);

    /** The same, where less is worse. */
    private static final Set<Metric> MIN =
            Sets.immutableEnumSet(Metric.DISK_FREE_BYTES, Metric.AUTOVACUUM_ENABLED, Metric.FREEZE_DUE_IDS);

    /** These mean nothing beyond one node or one shard. */
    private static final Set<Metric> LEFT_OUT = Sets.immutableEnumSet(
            Metric.TARGET_UP,
            Metric.WAL_POSITION_BYTES,
            Metric.VACUUM_TRIGGER_ROWS,
            Metric.ALL_VISIBLE_RATIO,
            Metric.VACUUM_PROGRESS_RATIO);

    private static final Map<Metric, Metric> BY_NODE = Map.of(
            Metric.TARGET_UP, Metric.NODE_UP,
            Metric.DATABASE_SIZE_BYTES, Metric.NODE_SIZE_BYTES,
            Metric.BLOAT_BYTES, Metric.NODE_BLOAT_BYTES,
            Metric.DEAD_ROWS, Metric.NODE_DEAD_ROWS,
            Metric.ROWS_INSERTED, Metric.NODE_ROWS_CHANGED,
            Metric.ROWS_UPDATED, Metric.NODE_ROWS_CHANGED,
            Metric.ROWS_DELETED, Metric.NODE_ROWS_CHANGED,
            Metric.WAL_BYTES, Metric.NODE_WAL_BYTES,
            Metric.SESSIONS_ACTIVE, Metric.NODE_SESSIONS_ACTIVE,
            Metric.HORIZON_HELD_SECONDS, Metric.NODE_HORIZON_HELD_SECONDS);

    private static final Map<Metric, String> SKEWS = Map.of(
            Metric.NODE_SIZE_BYTES, "size", Metric.NODE_BLOAT_BYTES, "bloat", Metric.NODE_ROWS_CHANGED, "writes");

    private final String source;

    /** A node that does not answer keeps its last levels, so that the totals do not dip. */
    private final Map<Node, Frame> latest = new HashMap<>();

    private final Set<Node> fresh = new HashSet<>();
    private Instant at = Instant.EPOCH;

    NodeSums(String source) {
        this.source = source;
    }

    boolean hasHeard(Node node) {
        return fresh.contains(node);
    }

    boolean hasHeardAll() {
        return fresh.size() == latest.size();
    }

    void add(Node node, Frame frame) {
        Map<SeriesKey, Bucket> values = new HashMap<>(frame.values());
        Frame last = latest.get(node);
        if (last != null && !frame.hasReadings() && !source.equals("vacuum_progress")) {
            values.putAll(Maps.filterKeys(last.values(), key -> key.metric().kind() == Metric.Kind.GAUGE));
        }
        latest.put(node, new Frame(source, Resolution.RAW, frame.start(), values, Map.of()));
        fresh.add(node);
        at = Comparators.max(at, frame.start());
    }

    /** All that has come since the last; empty if nothing has. */
    Optional<Frame> take() {
        if (fresh.isEmpty()) {
            return Optional.empty();
        }
        Map<SeriesKey, Bucket> sums = new HashMap<>();
        latest.forEach((node, frame) -> frame.values().forEach((key, bucket) -> {
            if (fresh.contains(node) || key.metric().kind() == Metric.Kind.GAUGE) {
                add(node, key, bucket, sums);
            }
        }));
        // The disks that can be seen from here say nothing of those that cannot.
        sums.keySet()
                .removeIf(key -> key.metric() == Metric.DISK_FREE_BYTES
                        && !latest.values().stream()
                                .allMatch(frame -> frame.values().containsKey(key)));
        SKEWS.forEach((metric, measure) -> Node.skew(Maps.transformValues(
                        Maps.filterKeys(sums, key -> key.metric() == metric),
                        bucket -> requireNonNull(bucket).mean()))
                .ifPresent(skew -> sums.put(Metric.CLUSTER_SKEW_RATIO.of(measure), Bucket.ofLevel(skew))));
        fresh.clear();
        return Optional.of(new Frame(source, Resolution.RAW, at, sums, Map.of()));
    }

    private static void add(Node node, SeriesKey key, Bucket bucket, Map<SeriesKey, Bucket> sums) {
        Metric metric = key.metric();
        Metric byNode = BY_NODE.get(metric);
        if (byNode != null) {
            merge(byNode.of(node.name(), node.role().label()), bucket, sums);
        }
        if (!LEFT_OUT.contains(metric)) {
            merge(metric.isPerRelation() ? key.about(ShardNames.relationOf(key.subject())) : key, bucket, sums);
        }
    }

    private static void merge(SeriesKey key, Bucket bucket, Map<SeriesKey, Bucket> sums) {
        Comparator<Bucket> size = Comparator.comparingDouble(Bucket::sum);
        sums.merge(
                key,
                bucket,
                MIN.contains(key.metric())
                        ? BinaryOperator.minBy(size)
                        : WORST.contains(key.metric()) ? BinaryOperator.maxBy(size) : Bucket::alongside);
    }
}
