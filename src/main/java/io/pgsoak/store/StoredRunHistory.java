package io.pgsoak.store;

import com.google.common.base.Suppliers;
import io.pgsoak.history.Frame;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RetainedRanges;
import io.pgsoak.history.RunHistory;
import io.pgsoak.history.TrendCache;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Event;
import io.pgsoak.model.FactChange;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.model.SeriesKey;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/** One run's history, read within one transaction. */
final class StoredRunHistory implements RunHistory {
    private static final List<Resolution> COARSE_TO_FINE = List.of(Resolution.HOUR, Resolution.MINUTE, Resolution.RAW);

    // What reading takes, in microseconds. Only their proportions and the order of magnitude matter.
    private static final double QUICK_MICROS = 400_000;
    private static final double QUERY_MICROS = 150;
    private static final double FRAME_MICROS = 3;
    private static final double BYTE_MICROS = 0.003;
    private static final double VALUE_MICROS = 0.25;
    private static final double HISTOGRAM_MICROS = 30;

    private final Handle handle;
    private final Run run;
    private final HourSums sums;
    private final Supplier<FrameRows> frames;
    private final Supplier<RetainedRanges> retained;
    private final Supplier<Instant> end;

    StoredRunHistory(Handle handle, Run run, HourSums sums) {
        this.sums = sums;
        this.handle = handle;
        this.run = run;
        this.frames = Suppliers.memoize(() -> new FrameRows(handle, run.id()));
        this.retained = Suppliers.memoize(() -> RunRows.remains(handle, run.id()));
        this.end = Suppliers.memoize(this::findEnd);
    }

    @Override
    public Run run() {
        return run;
    }

    @Override
    public Instant end() {
        return end.get();
    }

    @Override
    public FrameSum totals() {
        return sums.totals(run.id(), frames(), end());
    }

    @Override
    public TrendCache trendCache() {
        return sums.trends();
    }

    @Override
    public RetainedRanges remains() {
        return retained.get();
    }

    @Override
    public Optional<String> sealedSummary() {
        return handle.select("SELECT summary FROM seals WHERE run_id = ?", run.id())
                .mapTo(String.class)
                .findOne();
    }

    @Override
    public void scan(Resolution resolution, Instant from, Instant to, Set<Metric> wanted, Consumer<Frame> consumer) {
        List<RetainedRanges.Span> spans = remains().spans(resolution, from, to);
        frames().series(wanted).forEach((source, keys) -> {
            for (RetainedRanges.Span span : spans) {
                Instant covered = span.from();
                for (Resolution next :
                        COARSE_TO_FINE.subList(COARSE_TO_FINE.indexOf(span.resolution()), COARSE_TO_FINE.size())) {
                    covered = frames().read(source, next, covered, span.to(), keys, consumer);
                }
            }
        });
    }

    @Override
    public boolean isQuickToScan(Resolution resolution, Instant from, Instant to, Set<Metric> wanted) {
        int spans = remains().spans(resolution, from, to).size();
        Instant minutesUntil = resolution == Resolution.RAW
                ? Collections.min(List.of(to, remains().secondsFrom()))
                : to;
        double micros = 0;
        for (Map.Entry<String, Map<Integer, SeriesKey>> source :
                frames().series(wanted).entrySet()) {
            double each = FRAME_MICROS
                    + source.getValue().values().stream()
                            .mapToDouble(
                                    key -> key.metric().kind() == Metric.Kind.LATENCY ? HISTOGRAM_MICROS : VALUE_MICROS)
                            .sum();
            micros += spans * QUERY_MICROS
                    + micros(frames().extent(source.getKey(), Resolution.MINUTE, from, minutesUntil), each);
            if (resolution == Resolution.RAW) {
                micros += micros(frames().extent(source.getKey(), Resolution.RAW, from, to), each);
            }
            if (micros > QUICK_MICROS) {
                return false;
            }
        }
        return true;
    }

    @Override
    public List<Alert> alerts() {
        return handle.select("SELECT * FROM alerts WHERE run_id = ? ORDER BY fired_at, name, subject", run.id())
                .map((row, context) -> AlertRows.read(row))
                .list();
    }

    @Override
    public List<FactChange> factChanges() {
        return handle.select("SELECT * FROM facts WHERE run_id = ? ORDER BY since, kind, subject", run.id())
                .map(ConstructorMapper.of(FactChange.class))
                .list();
    }

    @Override
    public List<Event> events(Set<Event.Kind> kinds, Instant from, Instant to, int limit) {
        return EventRows.read(handle, run.id(), kinds, from, to, limit);
    }

    FrameRows frames() {
        return frames.get();
    }

    private static double micros(FrameRows.Extent extent, double each) {
        return (double) extent.frames() * (each + extent.bytes() * BYTE_MICROS);
    }

    private Instant findEnd() {
        return RunRows.sealedUntil(handle, run.id())
                .orElseGet(() -> frames().sources().stream()
                        .map(source -> frames().end(source, Resolution.RAW))
                        .reduce(run.startedAt(), BinaryOperator.maxBy(Comparator.naturalOrder())));
    }
}
