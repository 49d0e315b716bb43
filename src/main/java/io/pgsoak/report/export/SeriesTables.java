package io.pgsoak.report.export;

import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.report.Percentiles;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table for each metric, with a column for each of its labels; and one of the latency of all types together. */
final class SeriesTables {
    private static final List<String> WHEN = List.of("time", "elapsed_seconds", "step_seconds");
    private static final List<String> LEVEL = List.of("unit", "value", "min", "max", "stddev");
    private static final List<String> INCREASE =
            List.of("unit", "value", "over_seconds", "per_second", "min_per_second", "max_per_second");
    private static final List<String> TIMES =
            List.of("count", "mean_ms", "p50_ms", "p95_ms", "p99_ms", "p999_ms", "p9999_ms", "max_ms");
    private static final List<String> UNITS =
            List.of("bytes", "seconds", "ratio", "tps", "hertz", "xids", "multixacts", "rows");

    private record Table(ExportTables.Rows rows, String unit) {}

    private final ExportTables exportTables;
    private final Instant startedAt;
    private final ExportTables.Rows index;
    private final ExportTables.Rows overall;
    private final Map<Metric, Table> tables = new EnumMap<>(Metric.class);

    SeriesTables(ExportTables exportTables, Instant startedAt) {
        this.exportTables = exportTables;
        this.startedAt = startedAt;
        index = exportTables.table("metrics", "metric", "kind", "unit", "description");
        overall = exportTables.table("latency", columns(List.of(), TIMES));
    }

    /** Takes the latency of all the frame's types of transaction too. */
    void add(Frame frame, long seconds, Latency together) {
        List<Object> when = List.of(
                frame.start(),
                (double) Duration.between(startedAt, frame.start()).toMillis() / 1000,
                seconds);
        new TreeMap<>(frame.values()).forEach((key, bucket) -> {
            Table table = table(key);
            table.rows.add(row(when, key.labels(), figures(key.metric(), table.unit, bucket)));
        });
        new TreeMap<>(frame.latencies())
                .forEach((key, latency) -> table(key).rows.add(row(when, key.labels(), figures(latency))));
        if (together.count() > 0) {
            overall.add(row(when, List.of(), figures(together)));
        }
    }

    /** A metric's name ends in its unit, unless it counts things. */
    private static String unit(Metric metric) {
        if (metric.kind() == Metric.Kind.LATENCY) {
            return "ms";
        }
        if (metric == Metric.USER_QUERY_VALUE) {
            return "user_defined";
        }
        return UNITS.stream()
                .filter(unit ->
                        metric.label().endsWith("_" + unit) || metric.label().startsWith(unit + "_"))
                .findFirst()
                .orElse(metric.description().startsWith("1 ") ? "flag" : "count");
    }

    private Table table(SeriesKey key) {
        return tables.computeIfAbsent(key.metric(), metric -> {
            index.add(metric, metric.kind(), unit(metric), metric.description());
            List<String> figures = switch (metric.kind()) {
                case GAUGE -> LEVEL;
                case COUNTER -> INCREASE;
                case LATENCY -> TIMES;
            };
            return new Table(
                    exportTables.table("series/" + metric.label(), columns(metric.labelNames(), figures)),
                    unit(metric));
        });
    }

    private static List<Object> figures(Metric metric, String unit, Bucket bucket) {
        double mean = bucket.mean();
        if (metric.kind() == Metric.Kind.COUNTER) {
            return List.of(unit, bucket.sum(), bucket.weight(), mean, bucket.min(), bucket.max());
        }
        double variance = bucket.min() == bucket.max() ? 0 : bucket.sumOfSquares() / bucket.weight() - mean * mean;
        return List.of(unit, mean, bucket.min(), bucket.max(), Math.sqrt(Math.max(0, variance)));
    }

    private static List<@Nullable Object> figures(Latency latency) {
        Percentiles millis = Percentiles.of(latency);
        return Arrays.asList(
                latency.count(),
                Math.rint(latency.totalSeconds() * 1e6 / (double) latency.count()) / 1000,
                millis.p50(),
                millis.p95(),
                millis.p99(),
                millis.p999(),
                millis.p9999(),
                millis.max());
    }

    private static List<String> columns(List<String> labels, List<String> figures) {
        return Stream.of(WHEN, labels, figures).flatMap(List::stream).toList();
    }

    private static List<@Nullable Object> row(
            List<Object> when, List<String> labels, List<? extends @Nullable Object> figures) {
        List<@Nullable Object> row = new ArrayList<>(when);
        row.addAll(labels);
        row.addAll(figures);
        return row;
    }
}
