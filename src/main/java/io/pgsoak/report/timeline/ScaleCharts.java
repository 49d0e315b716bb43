package io.pgsoak.report.timeline;

import io.pgsoak.history.Bucket;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.XminHolders;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The charts of what there is besides one driver and one server. A run has only those whose series it has. */
record ScaleCharts(RunHistory history, Instant from, Instant to, ChartResolution resolution) {
    private static final int MAX_LINES = 8;

    Stream<Optional<Timeline.Chart>> all() {
        return Stream.of(
                lines("drivers", "Drivers", Timeline.Unit.COUNT, Metric.DRIVERS_REPORTING),
                lines("pool_waits", "Clients waiting in poolers", Timeline.Unit.SESSIONS, Metric.POOL_WAITING_CLIENTS),
                lines("standby_lag", "Standby lag", Timeline.Unit.BYTES, Metric.REPLICA_LAG_BYTES),
                lines("standby_conflicts", "Recovery conflicts", Timeline.Unit.PER_SECOND, Metric.STANDBY_CONFLICTS),
                feedback(),
                lines("node_writes", "Rows changed by node", Timeline.Unit.PER_SECOND, Metric.NODE_ROWS_CHANGED),
                lines("node_size", "Size by node", Timeline.Unit.BYTES, Metric.NODE_SIZE_BYTES),
                lines("node_dead_rows", "Dead rows by node", Timeline.Unit.ROWS, Metric.NODE_DEAD_ROWS));
    }

    /** One for each subject, those with most first. */
    private Optional<Timeline.Chart> lines(String name, String title, Timeline.Unit unit, Metric metric) {
        ChartBuilder builder = new ChartBuilder(history, from, to, resolution.rest());
        BucketedSeries buckets = builder.read(metric);
        Map<String, List<SeriesKey>> bySubject = buckets.ranked(metric).stream()
                .collect(Collectors.groupingBy(
                        key -> key.labels().isEmpty() ? "reporting" : key.subject(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        bySubject.entrySet().stream()
                .limit(MAX_LINES)
                .sorted(Map.Entry.comparingByKey())
                .forEach(line ->
                        builder.draw(line.getKey(), Timeline.Role.LINE, buckets.total(line.getValue(), Bucket::mean)));
        return builder.chart(name, title, unit);
    }

    private Optional<Timeline.Chart> feedback() {
        SeriesKey held = Metric.HORIZON_AGE_XIDS.of(XminHolders.Kind.STANDBY_FEEDBACK.label());
        ChartBuilder builder = new ChartBuilder(history, from, to, resolution.rest());
        if (!builder.read(Metric.STANDBY_FEEDBACK)
                .ranked(Metric.STANDBY_FEEDBACK)
                .isEmpty()) {
            builder.draw(
                    "held back",
                    Timeline.Role.LINE,
                    builder.read(Set.of(held.metric()), held::equals).means(held));
        }
        return builder.chart("feedback", "Transaction ids held by standby feedback", Timeline.Unit.COUNT);
    }
}
