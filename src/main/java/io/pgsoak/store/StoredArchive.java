package io.pgsoak.store;

import io.pgsoak.history.Archive;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Event;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.alert.Alert;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/** One run's history, read within one transaction. */
final class StoredArchive implements Archive {
    private static final List<Resolution> COARSE_TO_FINE = List.of(Resolution.HOUR, Resolution.MINUTE, Resolution.RAW);

    private final Handle handle;
    private final Run run;
    private final Map<Integer, SeriesRows.Entry> series;

    StoredArchive(Handle handle, Run run) {
        this.handle = handle;
        this.run = run;
        this.series = SeriesRows.load(handle, run.id());
    }

    @Override
    public Run run() {
        return run;
    }

    @Override
    public Instant end() {
        Instant end = run.startedAt();
        for (String source : wantedBySource(EnumSet.allOf(Metric.class)).keySet()) {
            long last = handle.select(
                            "SELECT coalesce(max(start_at), 0) FROM frames WHERE run_id = ? AND source = ? AND resolution_seconds = 1",
                            run.id(),
                            source)
                    .mapTo(long.class)
                    .one();
            end = Collections.max(List.of(
                    end,
                    Instant.ofEpochMilli(last).truncatedTo(ChronoUnit.SECONDS).plusSeconds(1)));
        }
        return end;
    }

    @Override
    public void scan(Resolution coarsest, Instant from, Instant to, Set<Metric> wanted, Consumer<Frame> consumer) {
        wantedBySource(wanted).forEach((source, keys) -> {
            Instant covered = from;
            for (Resolution resolution :
                    COARSE_TO_FINE.subList(COARSE_TO_FINE.indexOf(coarsest), COARSE_TO_FINE.size())) {
                covered = handle.select(
                                """
                                SELECT start_at, data FROM frames
                                WHERE run_id = ? AND source = ? AND resolution_seconds = ? AND start_at >= ? AND start_at < ?
                                ORDER BY start_at
                                """,
                                run.id(),
                                source,
                                resolution.length().toSeconds(),
                                covered.toEpochMilli(),
                                to.toEpochMilli())
                        .reduceResultSet(covered, (unused, row, context) -> {
                            Instant start = Times.required(row, "start_at");
                            consumer.accept(FrameCodec.decode(source, resolution, start, row.getBytes("data"), keys));
                            return start.plus(resolution.length());
                        });
            }
        });
    }

    @Override
    public List<Alert> alerts() {
        return handle.select("SELECT * FROM alerts WHERE run_id = ? ORDER BY fired_at, name, subject", run.id())
                .map((row, context) -> AlertRows.read(row))
                .list();
    }

    @Override
    public List<Event> events(Set<Event.Kind> kinds, Instant from, Instant to, int limit) {
        return handle.createQuery("""
                        SELECT * FROM events
                        WHERE run_id = :run AND kind IN (<kinds>) AND start_at < :to AND coalesce(end_at, start_at) >= :from
                        ORDER BY start_at, id LIMIT :limit
                        """)
                .bind("run", run.id())
                .bindList("kinds", kinds.stream().map(Event.Kind::label).toList())
                .bind("from", from.toEpochMilli())
                .bind("to", to.toEpochMilli())
                .bind("limit", limit)
                .map((row, context) -> new Event(
                        Labelled.parse(Event.Kind.class, row.getString("kind")),
                        Times.required(row, "start_at"),
                        Times.optional(row, "end_at"),
                        row.getString("subject"),
                        row.getString("text"),
                        JsonColumns.numbers(row.getString("figures"))))
                .list();
    }

    private SortedMap<String, Map<Integer, SeriesKey>> wantedBySource(Set<Metric> wanted) {
        SortedMap<String, Map<Integer, SeriesKey>> bySource = new TreeMap<>();
        series.forEach((number, entry) -> {
            if (wanted.contains(entry.key().metric())) {
                bySource.computeIfAbsent(entry.source(), source -> new HashMap<>())
                        .put(number, entry.key());
            }
        });
        return bySource;
    }
}
