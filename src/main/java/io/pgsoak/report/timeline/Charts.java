package io.pgsoak.report.timeline;

import static io.pgsoak.report.timeline.Timeline.Role.AREA;
import static io.pgsoak.report.timeline.Timeline.Role.HIGH;
import static io.pgsoak.report.timeline.Timeline.Role.LIMIT;
import static io.pgsoak.report.timeline.Timeline.Role.LINE;
import static io.pgsoak.report.timeline.Timeline.Role.LOW;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.report.timeline.Timeline.Unit;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Every chart, and the series that it is made of. The page draws whatever is listed here. */
record Charts(RunHistory history, Instant from, Instant to, ChartResolution resolution) {
    private static final int MAX_TABLES = 3;
    private static final int MAX_WAITS = 6;
    private static final Map<String, Double> PERCENTILES =
            ImmutableMap.of("p50", 50.0, "p95", 95.0, "p99", 99.0, "max", 100.0);
    private static final List<String> CPU_USES = List.of("postgres", "pgsoak", "other", "iowait", "steal");

    /** Those of the whole server. Each load frame that is read is also passed on. */
    List<Timeline.Chart> ofRun(Consumer<Frame> load) {
        return present(Stream.concat(
                Stream.of(
                        chart(
                                "throughput",
                                "Throughput",
                                Unit.TPS,
                                resolution.throughput(),
                                builder -> throughput(builder, load)),
                        chart("latency", "Latency", Unit.MS, resolution.latency(), Charts::latency),
                        chart("size", "Size", Unit.BYTES, Charts::size),
                        chart("dead_rows", "Dead rows", Unit.ROWS, builder -> deadRows(builder, mostDeadRows())),
                        chart(
                                "wal",
                                "WAL",
                                Unit.BYTES_PER_SECOND,
                                builder -> sole(builder, "written", Metric.WAL_BYTES)),
                        chart(
                                "full_page_images",
                                "Full-page images",
                                Unit.PER_SECOND,
                                builder -> sole(builder, "written", Metric.WAL_FULL_PAGE_IMAGES)),
                        chart("waits", "Waits", Unit.SESSIONS, Charts::waits),
                        chart("cpu", "Host CPU", Unit.CORES, Charts::cpu),
                        chart("disk", "Disk", Unit.BYTES_PER_SECOND, builder -> each(builder, Metric.DISK_BYTES)),
                        chart("disk_free", "Free disk", Unit.BYTES, builder -> each(builder, Metric.DISK_FREE_BYTES)),
                        chart("activity", "Checkpoints and vacuums", Unit.COUNT, Charts::activity)),
                new ScaleCharts(history, from, to, resolution).all()));
    }

    /** Those of one table or index. */
    List<Timeline.Chart> ofRelation(String name) {
        return present(Stream.of(
                chart("size", "Size", Unit.BYTES, builder -> size(builder, name)),
                chart("dead_rows", "Dead rows", Unit.ROWS, builder -> deadRows(builder, List.of(name))),
                chart("changes", "Rows changed", Unit.PER_SECOND, builder -> changes(builder, name)),
                chart("activity", "Vacuums", Unit.COUNT, builder -> vacuums(builder, name))));
    }

    private Optional<Timeline.Chart> chart(String name, String title, Unit unit, Consumer<ChartBuilder> drawing) {
        return chart(name, title, unit, resolution.rest(), drawing);
    }

    private Optional<Timeline.Chart> chart(
            String name, String title, Unit unit, ChartResolution.Bound bound, Consumer<ChartBuilder> drawing) {
        ChartBuilder builder = new ChartBuilder(history, from, to, bound);
        drawing.accept(builder);
        return builder.chart(name, title, unit);
    }

    private static List<Timeline.Chart> present(Stream<Optional<Timeline.Chart>> charts) {
        return charts.flatMap(Optional::stream).toList();
    }

    private void throughput(ChartBuilder builder, Consumer<Frame> load) {
        AskedRate rate = new AskedRate(history);
        SeriesKey tps = Metric.THROUGHPUT_TPS.of();
        SeriesKey asked = Metric.RATE_SCHEDULED_TPS.of();
        BucketedSeries buckets = new BucketedSeries();
        builder.scan(
                Dips.METRICS,
                load.andThen(
                        frame -> buckets.add(builder.stepOf(frame), rate.addTo(frame), Set.of(tps, asked)::contains)));
        builder.draw("mean", LINE, buckets.means(tps));
        builder.draw("slowest second", LOW, buckets.total(List.of(tps), Bucket::min));
        builder.draw("fastest second", HIGH, buckets.total(List.of(tps), Bucket::max));
        builder.draw("rate asked", Timeline.Role.LIMIT, buckets.means(asked));
    }

    private static void latency(ChartBuilder builder) {
        Map<String, Map<Long, Double>> columns = Maps.toMap(PERCENTILES.keySet(), label -> new HashMap<>());
        // Only one step is open at a time, since a histogram is large.
        Map<Long, Histogram> open = new HashMap<>();
        Runnable close = () -> {
            open.forEach((step, micros) -> PERCENTILES.forEach((label, percentile) ->
                    requireNonNull(columns.get(label)).put(step, micros.getValueAtPercentile(percentile) / 1000.0)));
            open.clear();
        };
        builder.scan(Set.of(Metric.TRANSACTION_LATENCY_SECONDS), frame -> {
            long step = builder.stepOf(frame);
            if (!open.containsKey(step)) {
                close.run();
            }
            frame.latencies()
                    .values()
                    .forEach(times -> times.addTo(
                            open.computeIfAbsent(step, unused -> new Histogram(Latency.SIGNIFICANT_DIGITS))));
        });
        close.run();
        columns.forEach((label, values) -> builder.draw(label, LINE, values));
    }

    private static void size(ChartBuilder builder) {
        BucketedSeries buckets = builder.read(Metric.LIVE_BYTES, Metric.BLOAT_BYTES, Metric.DATABASE_SIZE_BYTES);
        builder.draw("live", AREA, buckets.means(Metric.LIVE_BYTES.of()));
        builder.draw("bloat", AREA, buckets.means(Metric.BLOAT_BYTES.of()));
        builder.draw("database", LIMIT, buckets.means(Metric.DATABASE_SIZE_BYTES.of()));
    }

    private static void size(ChartBuilder builder, String relation) {
        BucketedSeries buckets = builder.read(
                Set.of(Metric.RELATION_LIVE_BYTES, Metric.RELATION_BLOAT_BYTES, Metric.RELATION_SIZE_BYTES),
                key -> key.subject().equals(relation));
        builder.draw("live", AREA, buckets.total(buckets.ranked(Metric.RELATION_LIVE_BYTES), Bucket::mean));
        builder.draw("bloat", AREA, buckets.total(buckets.ranked(Metric.RELATION_BLOAT_BYTES), Bucket::mean));
        builder.draw("in all", LIMIT, buckets.total(buckets.ranked(Metric.RELATION_SIZE_BYTES), Bucket::mean));
    }

    /** Over the whole run, so that a table keeps its colour in any range. */
    private List<String> mostDeadRows() {
        FrameSum all = new FrameSum();
        history.scan(Resolution.HOUR, Set.of(Metric.DEAD_ROWS), all::add);
        return all.all(Metric.DEAD_ROWS).entrySet().stream()
                .sorted(Comparator.comparingDouble(table -> -table.getValue().max()))
                .map(table -> table.getKey().subject())
                .filter(table -> !table.equals(Metric.OTHERS))
                .limit(MAX_TABLES)
                .toList();
    }

    private static void deadRows(ChartBuilder builder, List<String> tables) {
        BucketedSeries buckets = builder.read(
                Set.of(Metric.DEAD_ROWS, Metric.VACUUM_TRIGGER_ROWS), key -> tables.contains(key.subject()));
        for (String table : tables) {
            // The peak is what is held against the vacuum threshold.
            builder.draw(table, LINE, buckets.total(List.of(Metric.DEAD_ROWS.of(table)), Bucket::max));
            builder.draw("threshold", LIMIT, buckets.means(Metric.VACUUM_TRIGGER_ROWS.of(table)));
        }
    }

    private static void changes(ChartBuilder builder, String table) {
        Map<String, Metric> kinds = ImmutableMap.of(
                "inserted",
                Metric.ROWS_INSERTED,
                "updated",
                Metric.ROWS_UPDATED,
                "heap-only",
                Metric.ROWS_HOT_UPDATED,
                "deleted",
                Metric.ROWS_DELETED);
        BucketedSeries buckets =
                builder.read(Set.copyOf(kinds.values()), key -> key.subject().equals(table));
        kinds.forEach((label, metric) -> builder.draw(label, LINE, buckets.means(metric.of(table))));
    }

    private static void waits(ChartBuilder builder) {
        BucketedSeries buckets = builder.read(Metric.WAIT_SECONDS);
        List<SeriesKey> waits = buckets.ranked(Metric.WAIT_SECONDS);
        Map<Long, Double> seconds = buckets.seconds();
        // A wait has no series while it does not occur, which is not the same as being unknown.
        Function<List<SeriesKey>, Map<Long, Double>> sessions = keys -> {
            Map<Long, Double> waited = buckets.total(keys, Bucket::sum);
            seconds.forEach((step, length) -> waited.put(step, waited.getOrDefault(step, 0.0) / length));
            return waited;
        };
        waits.stream()
                .limit(MAX_WAITS)
                .sorted()
                .forEach(wait -> builder.draw(wait.subject(), AREA, sessions.apply(List.of(wait))));
        if (waits.size() > MAX_WAITS) {
            builder.draw("others", AREA, sessions.apply(waits.subList(MAX_WAITS, waits.size())));
        }
    }

    private static void cpu(ChartBuilder builder) {
        BucketedSeries buckets = builder.read(Metric.HOST_CPU_SECONDS);
        CPU_USES.forEach(use -> builder.draw(use, AREA, buckets.means(Metric.HOST_CPU_SECONDS.of(use))));
    }

    private static void activity(ChartBuilder builder) {
        BucketedSeries buckets = builder.read(Metric.CHECKPOINTS, Metric.AUTOVACUUMS);
        builder.draw("checkpoints", LINE, buckets.total(buckets.ranked(Metric.CHECKPOINTS), Bucket::sum));
        builder.draw("vacuums", LINE, buckets.total(buckets.ranked(Metric.AUTOVACUUMS), Bucket::sum));
    }

    private static void vacuums(ChartBuilder builder, String table) {
        List<SeriesKey> kinds = List.of(Metric.AUTOVACUUMS.of(table), Metric.MANUAL_VACUUMS.of(table));
        builder.draw(
                "vacuums",
                LINE,
                builder.read(Set.of(Metric.AUTOVACUUMS, Metric.MANUAL_VACUUMS), kinds::contains)
                        .total(kinds, Bucket::sum));
    }

    private static void sole(ChartBuilder builder, String label, Metric metric) {
        builder.draw(label, AREA, builder.read(metric).means(metric.of()));
    }

    private static void each(ChartBuilder builder, Metric metric) {
        BucketedSeries buckets = builder.read(metric);
        buckets.ranked(metric).stream().sorted().forEach(key -> builder.draw(key.subject(), LINE, buckets.means(key)));
    }
}
