package io.pgsoak.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.pgsoak.history.FrameSum;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Node;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of a Citus cluster. A skew is the figure of the worker that has most, over the mean of the workers: 1 is even.
 *
 * @param writeSkew by the rows that changed in the whole run
 */
public record ClusterView(
        List<Member> nodes,
        @Nullable Double sizeSkew,
        @Nullable Double bloatSkew,
        @Nullable Double writeSkew) {
    /** One of them. Its levels are those of the last sample. */
    public record Member(
            String node,
            String role,
            @Nullable Long bytes,
            @Nullable Long bloatBytes,
            @Nullable Long deadRows,
            @Nullable Long rowsChanged,
            @Nullable Long walBytes) {}

    /** Null for a run on one server. */
    static @Nullable ClusterView of(FrameSum totals) {
        List<Member> nodes = totals.all(Metric.NODE_SIZE_BYTES).keySet().stream()
                .map(key -> {
                    String[] labels = key.labels().toArray(String[]::new);
                    return new Member(
                            labels[0],
                            labels[1],
                            totals.last(key),
                            totals.last(Metric.NODE_BLOAT_BYTES.of(labels)),
                            totals.last(Metric.NODE_DEAD_ROWS.of(labels)),
                            totals.total(Metric.NODE_ROWS_CHANGED, labels),
                            totals.total(Metric.NODE_WAL_BYTES, labels));
                })
                .sorted(Comparator.comparing(Member::role))
                .toList();
        return nodes.isEmpty()
                ? null
                : new ClusterView(
                        nodes,
                        Node.skew(totals.latest(Metric.NODE_SIZE_BYTES)).orElse(null),
                        Node.skew(totals.latest(Metric.NODE_BLOAT_BYTES)).orElse(null),
                        Node.skew(Maps.transformValues(
                                        totals.all(Metric.NODE_ROWS_CHANGED),
                                        bucket -> requireNonNull(bucket).sum()))
                                .orElse(null));
    }
}
