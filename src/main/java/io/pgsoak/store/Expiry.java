package io.pgsoak.store;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.pgsoak.config.StoreConfig;
import io.pgsoak.config.VerdictSettings;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import io.pgsoak.os.Uptime;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.SummaryCodec;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/**
 * Removes what is too old, and gives its space back. Each step is one short transaction, so that the run's writer never
 * waits for long, and leaves the store whole. For one thread.
 */
public final class Expiry implements AutoCloseable {
    private static final Duration MINUTE = Resolution.MINUTE.length();
    private static final Duration HOUR = Resolution.HOUR.length();
    private static final Duration SECONDS_A_STEP = Duration.ofMinutes(10);
    private static final int ROWS_A_STEP = 2000;

    /** Even where nothing expires, since a list of runs is quick only with stored summaries. */
    private static final Duration SEALED_AFTER = Duration.ofHours(6);

    /** Once its minutes expire, a run keeps the seconds around its first alerts and stalls, up to about this many minutes. */
    private static final int KEPT_FOR_EVER = 120;

    private static final int MAX_ALERTS = 10_000;

    /** The gaps whose length only the wall clock tells. Nothing is recorded in them, and nothing ages. */
    private static final Set<String> SKIPS = Set.of("daemon_down", "target_down", "clock_stepped");

    /** Children before their parents, so that no cascade has much to do. */
    private static final List<String> TABLES_OF_A_RUN =
            List.of("seconds", "minutes", "hours", "events", "alerts", "outbox", "series", "facts", "checks", "seals");

    private final Handle handle;
    private final StoreBackend backend;
    private final Runnable betweenSteps;

    Expiry(StoreBackend backend, Runnable betweenSteps) {
        this.handle = backend.jdbi().open();
        this.backend = backend;
        this.betweenSteps = betweenSteps;
    }

    /** Expires the frames and events of all runs. The age of whole runs is the caller's business, as they have files. */
    public void expire(StoreConfig config, Uptime now) {
        explaining(() -> {
            List<Run> runs = RunRows.newest(handle, Integer.MAX_VALUE);
            Map<String, Duration> ages = ages(runs, now);
            for (Run run : runs) {
                expire(run, config, ages.getOrDefault(run.id(), Duration.ZERO));
            }
        });
        tidy();
    }

    /** Removes the rows of deleted runs, and shrinks the files. */
    public void tidy() {
        explaining(() -> {
            RunRows.deleted(handle).forEach(this::purge);
            backend.shrink(handle, this::step);
        });
    }

    @Override
    public void close() {
        explaining(handle::close);
    }

    /** The ages of the runs that have ended. One that has none, as from release 0.1.0, is counted from now. */
    private Map<String, Duration> ages(List<Run> runs, Uptime now) {
        Map<String, Duration> ages = new HashMap<>();
        Map<String, RunAge> toStore = new HashMap<>();
        for (Run run : runs) {
            if (run.ending() != null) {
                Optional<RunAge> stored = RunAge.load(handle, run.id());
                RunAge age = stored.map(last -> last.asOf(now)).orElse(new RunAge(Duration.ZERO, now, false));
                ages.put(run.id(), age.atLeast());
                if (stored.isEmpty() || stored.get().isStale(now)) {
                    toStore.put(run.id(), age);
                }
            }
        }
        if (!toStore.isEmpty()) {
            step(() -> toStore.forEach((id, age) -> age.store(handle, id)));
        }
        return ages;
    }

    /** An unfinished run has no age, so that its frames get old only by those that follow them. */
    private void expire(Run run, StoreConfig config, Duration age) {
        StoredRunHistory history = new StoredRunHistory(handle, run, new HourSums());
        Instant end = history.end();
        Instant present = end.plus(age);
        List<Event> skips =
                history.events(Set.of(Event.Kind.GAP), Instant.EPOCH, RunHistory.FOR_EVER, Integer.MAX_VALUE).stream()
                        .filter(gap -> SKIPS.contains(gap.subject()))
                        .toList();
        Instant seconds = Resolution.floor(before(present, config.keepSeconds(), skips), MINUTE);
        Instant minutes = Resolution.floor(before(present, config.keepMinutes(), skips), HOUR);
        boolean sealed = RunRows.sealedUntil(handle, run.id()).isPresent();
        if (!sealed && run.ending() != null && (end.isBefore(seconds) || age.compareTo(SEALED_AFTER) > 0)) {
            seal(history);
            sealed = true;
        }
        if (!sealed) {
            seconds = Comparators.min(seconds, RunTrend.readsSecondsFrom(end, window(run)));
            minutes = Comparators.min(minutes, RunTrend.readsMinutesFrom(end));
        }
        Instant afterEnd = Resolution.floor(end, HOUR).plus(HOUR);
        expireSeconds(history, Comparators.min(seconds, afterEnd));
        minutes = Comparators.min(Comparators.min(minutes, Resolution.floor(seconds, HOUR)), afterEnd);
        boolean changed = !sealed || history.remains().minutesFrom().isBefore(minutes);
        expireMinutes(history, minutes);
        if (changed) {

            expireEventsAndAlerts(run.id(), minutes);
        }
        if (sealed && config.keepHours() != null && afterEnd.isBefore(before(present, config.keepHours(), List.of()))) {
            dropFrames(run.id());
        }
    }

    /** Keeps the summary as it is, and closes the last minute and hour, which no later frame will. */
    private void seal(StoredRunHistory history) {
        String id = history.run().id();
        String summary = SummaryCodec.encode(Summarizer.summarize(history));
        Instant end = history.end();
        step(() -> {
            handle.execute("INSERT INTO seals VALUES (?, ?, ?)", id, end, summary);
            for (String source : history.frames().sources()) {
                history.frames().rollUp(source, Resolution.MINUTE, end);
                history.frames().rollUp(source, Resolution.HOUR, end);
            }
        });
        history.frames().release();
    }

    private void expireSeconds(StoredRunHistory history, Instant until) {
        String id = history.run().id();
        for (Instant at = history.remains().secondsFrom(); at.isBefore(until); ) {
            FrameRows frames = history.frames();
            Instant from = at;
            Instant first = frames.first(Resolution.RAW, from).orElse(until);
            Instant to = Comparators.min(until, Resolution.floor(first, MINUTE).plus(SECONDS_A_STEP));
            step(() -> {
                Instant next = from;
                for (Instant kept : KeptMinutes.load(handle, id, from, to)) {
                    deleteRolledUp(frames, Resolution.RAW, next, kept);
                    next = kept.plus(MINUTE);
                }
                deleteRolledUp(frames, Resolution.RAW, next, to);
                handle.execute("UPDATE runs SET seconds_from = ? WHERE id = ?", to, id);
            });
            at = to;
        }
    }

    private void expireMinutes(StoredRunHistory history, Instant until) {
        String id = history.run().id();
        for (Instant at = history.remains().minutesFrom(); at.isBefore(until); ) {
            FrameRows frames = history.frames();
            Instant from = Resolution.floor(frames.first(Resolution.MINUTE, at).orElse(until), HOUR);
            Instant to = Comparators.min(until, from.plus(HOUR));
            step(() -> {
                boolean stays = !from.isBefore(to)
                        || (!KeptMinutes.load(handle, id, from, to).isEmpty()
                                && KeptMinutes.load(handle, id, Instant.EPOCH, from)
                                                .size()
                                        < KEPT_FOR_EVER);
                if (!stays) {
                    KeptMinutes.release(handle, id, from, to);
                    deleteRolledUp(frames, Resolution.RAW, from, to);
                    deleteRolledUp(frames, Resolution.MINUTE, from, to);
                }
                handle.execute("UPDATE runs SET minutes_from = ? WHERE id = ?", to, id);
            });
            at = to;
        }
    }

    /** The last frames of a sampler that fell silent are in no coarser one yet, and stay. */
    private static void deleteRolledUp(FrameRows frames, Resolution resolution, Instant from, Instant to) {
        if (from.isBefore(to)) {
            Resolution coarser = resolution == Resolution.RAW ? Resolution.MINUTE : Resolution.HOUR;
            for (String source : frames.sources()) {
                frames.delete(source, resolution, from, Comparators.min(to, frames.end(source, coarser)));
            }
        }
    }

    private void expireEventsAndAlerts(String id, Instant routineFrom) {
        while (true) {
            List<Long> ids = EventRows.expired(handle, id, routineFrom, ROWS_A_STEP);
            if (ids.isEmpty()) {
                break;
            }
            step(() -> EventRows.delete(handle, ids));
        }
        deleteAll(
                "alerts",
                "SELECT <rowid> FROM alerts WHERE run_id = ? AND resolved_at IS NOT NULL ORDER BY fired_at DESC LIMIT "
                        + ROWS_A_STEP + " OFFSET " + MAX_ALERTS,
                id);
        deleteAll(
                "facts",
                "SELECT <rowid> FROM facts WHERE run_id = ? AND kind = 'xmin_holder' ORDER BY since DESC LIMIT "
                        + ROWS_A_STEP + " OFFSET " + EventRows.MAX_OTHERS,
                id);
    }

    private void dropFrames(String id) {
        for (Resolution resolution : Resolution.values()) {
            empty(FrameRows.table(resolution), id);
        }
    }

    private void purge(String id) {
        TABLES_OF_A_RUN.forEach(table -> empty(table, id));
        step(() -> {
            handle.execute("DELETE FROM kept_minutes WHERE run_id = ?", id);
            RunRows.tombstone(handle, id);
        });
    }

    private void empty(String table, String id) {
        deleteAll(table, "SELECT <rowid> FROM " + table + " WHERE run_id = ? LIMIT " + ROWS_A_STEP, id);
    }

    /** Deletes what a query finds, until it finds nothing. */
    private void deleteAll(String table, String rowIds, String id) {
        while (handle.select(rowIds, id).mapTo(String.class).findFirst().isPresent()) {
            step(() -> handle.execute("DELETE FROM " + table + " WHERE <rowid> IN (" + rowIds + ")", id));
        }
    }

    private void step(Runnable work) {
        backend.write(handle, false, work);
        backend.afterStep(handle);
        betweenSteps.run();
    }

    private void explaining(Runnable work) {
        try {
            work.run();
        } catch (JdbiException e) {
            throw backend.unusable(e);
        }
    }

    private static Duration window(Run run) {
        return VerdictSettings.stored(run.setup().configuration()).window();
    }

    /** Goes back some time, which the given gaps are no part of. */
    private static Instant before(Instant present, @Nullable Duration age, List<Event> skips) {
        if (age == null) {
            return Instant.EPOCH;
        }
        Instant time = present.minus(age);
        for (Event gap : Lists.reverse(skips)) {
            if (gap.end().isAfter(time)) {
                time = time.minus(Duration.between(gap.at(), gap.end()));
            }
        }
        return time;
    }
}
