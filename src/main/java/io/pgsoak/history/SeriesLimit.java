package io.pgsoak.history;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/**
 * Holds to a {@link NameLimit} the series of slots, standbys, counters, running vacuums and due freezes, before they become history.
 * Of those that get no name, the worst stands as {@link Metric#OTHERS}. The relations' own sampler limits all their other
 * series.
 */
public final class SeriesLimit {
    private static final Set<Metric> LIMITED = Sets.immutableEnumSet(
            Metric.SLOT_RETAINED_BYTES,
            Metric.SLOT_UNCONFIRMED_BYTES,
            Metric.SLOT_UNDECODED_BYTES,
            Metric.SLOT_SPILL_BYTES,
            Metric.VALUES_LEFT,
            Metric.REPLICA_UNREPLAYED_BYTES,
            Metric.REPLICA_LAG_BYTES,
            Metric.REPLICA_LAG_SECONDS,
            Metric.REPLICA_BEHIND_SECONDS,
            Metric.VACUUM_PROGRESS_RATIO,
            Metric.VACUUM_INDEX_PASSES,
            Metric.VACUUM_SLEEPING,
            Metric.VACUUM_ELAPSED_SECONDS,
            Metric.FREEZE_DUE_IDS);

    private record Source(NameLimit limit, Map<String, Instant> presentSince) {}

    private final RecentHistory recent;
    private final Map<String, Source> sources = new HashMap<>();

    /** Takes where to see which tables have series anyway. */
    public SeriesLimit(RecentHistory recent) {
        this.recent = recent;
    }

    public Frame apply(Frame frame) {
        List<SeriesKey> keys = frame.values().keySet().stream()
                .filter(key -> LIMITED.contains(key.metric()))
                .filter(key -> !key.metric().isPerRelation()
                        || !recent.all(Metric.LIVE_ROWS).containsKey(Metric.LIVE_ROWS.of(key.subject())))
                .toList();
        if (keys.isEmpty()) {
            return frame;
        }
        Source source = sources.computeIfAbsent(frame.source(), unused -> new Source(new NameLimit(), new HashMap<>()));
        Instant now = frame.start();
        Set<String> present = keys.stream().map(SeriesKey::subject).collect(Collectors.toSet());
        for (String gone :
                Sets.difference(source.presentSince.keySet(), present).immutableCopy()) {
            source.limit.end(gone, Duration.between(source.presentSince.remove(gone), now));
        }
        Map<SeriesKey, Bucket> values = new HashMap<>(frame.values());
        for (SeriesKey key : keys) {
            String name = key.subject();
            if (source.limit.allows(
                    name,
                    Duration.between(source.presentSince.computeIfAbsent(name, unused -> now), now)
                            .abs())) {
                source.limit.admit(name);
            } else {
                values.merge(key.about(Metric.OTHERS), requireNonNull(values.remove(key)), worse(key.metric()));
            }
        }
        return new Frame(frame.source(), frame.resolution(), now, values, frame.latencies());
    }

    private static BinaryOperator<Bucket> worse(Metric metric) {
        Comparator<Bucket> level = Comparator.comparingDouble(Bucket::sum);
        return metric == Metric.FREEZE_DUE_IDS || metric == Metric.VALUES_LEFT
                ? BinaryOperator.minBy(level)
                : BinaryOperator.maxBy(level);
    }
}
