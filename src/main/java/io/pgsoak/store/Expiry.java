package io.pgsoak.store;

import io.pgsoak.config.StoreConfig;
import io.pgsoak.config.Terms;
import io.pgsoak.history.Course;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Run;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.SummaryCodec;
import io.pgsoak.store.backend.Backend;
import io.pgsoak.store.rows.EventRows;
import io.pgsoak.store.rows.FrameRows;
import io.pgsoak.store.rows.HourSums;
import io.pgsoak.store.rows.KeptMinutes;
import io.pgsoak.store.rows.RunRows;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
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

    private static final int MOST_ALERTS = 10_000;

    /** Children before their parents, so that no cascade has much to do. */
    private static final List<String> TABLES_OF_A_RUN =
            List.of("seconds", "minutes", "hours", "events", "alerts", "outbox", "series", "checks", "seals");

    private final Handle handle;
    private final Backend backend;
    private final Runnable betweenSteps;

    Expiry(Backend backend, Runnable betweenSteps) {
        this.handle = backend.jdbi().open();
        this.backend = backend;
        this.betweenSteps = betweenSteps;
    }

    /** Expires the frames and events of all runs. The age of whole runs is the caller's business, as they have files. */
    public void expire(StoreConfig config, Instant now) {
        explaining(() -> {
            for (Run run : RunRows.newest(handle, Integer.MAX_VALUE)) {
                expire(run, config, now);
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

    private void expire(Run run, StoreConfig config, Instant now) {
        StoredArchive archive = new StoredArchive(handle, run, new HourSums());
        Instant end = archive.end();
        // An unfinished run ages by its own clock, so that neither an absence nor a step of the wall clock empties it.
        Instant present = run.ending() == null ? end : now;
        Instant seconds = Resolution.floor(before(present, config.keepSeconds()), MINUTE);
        Instant minutes = Resolution.floor(before(present, config.keepMinutes()), HOUR);
        boolean sealed = RunRows.sealedUntil(handle, run.id()).isPresent();
        if (!sealed && run.ending() != null && (end.isBefore(seconds) || end.isBefore(now.minus(SEALED_AFTER)))) {
            seal(archive);
            sealed = true;
        }
        if (!sealed) {
            seconds = earlier(seconds, Course.readsSecondsFrom(end, window(run)));
            minutes = earlier(minutes, Course.readsMinutesFrom(end));
        }
        Instant afterEnd = Resolution.floor(end, HOUR).plus(HOUR);
        expireSeconds(archive, earlier(seconds, afterEnd));
        minutes = earlier(earlier(minutes, Resolution.floor(seconds, HOUR)), afterEnd);
        boolean changed = !sealed || archive.remains().minutesFrom().isBefore(minutes);
        expireMinutes(archive, minutes);
        if (changed) {

            expireEventsAndAlerts(run.id(), minutes);
        }
        if (sealed && config.keepHours() != null && afterEnd.isBefore(before(now, config.keepHours()))) {
            dropFrames(run.id());
        }
    }

    /** Keeps the summary as it is, and closes the last minute and hour, which no later frame will. */
    private void seal(StoredArchive archive) {
        String id = archive.run().id();
        String summary = SummaryCodec.encode(Summarizer.summarize(archive));
        Instant end = archive.end();
        step(() -> {
            handle.execute("INSERT INTO seals VALUES (?, ?, ?)", id, end.toEpochMilli(), summary);
            for (String source : archive.frames().sources()) {
                archive.frames().rollUp(source, Resolution.MINUTE, end);
                archive.frames().rollUp(source, Resolution.HOUR, end);
            }
        });
        archive.frames().release();
    }

    private void expireSeconds(StoredArchive archive, Instant until) {
        String id = archive.run().id();
        for (Instant at = archive.remains().secondsFrom(); at.isBefore(until); ) {
            FrameRows frames = archive.frames();
            Instant from = at;
            Instant first = frames.first(Resolution.RAW, from).orElse(until);
            Instant to = earlier(until, Resolution.floor(first, MINUTE).plus(SECONDS_A_STEP));
            step(() -> {
                Instant next = from;
                for (Instant kept : KeptMinutes.load(handle, id, from, to)) {
                    deleteRolledUp(frames, Resolution.RAW, next, kept);
                    next = kept.plus(MINUTE);
                }
                deleteRolledUp(frames, Resolution.RAW, next, to);
                handle.execute("UPDATE runs SET seconds_from = ? WHERE id = ?", to.toEpochMilli(), id);
            });
            at = to;
        }
    }

    private void expireMinutes(StoredArchive archive, Instant until) {
        String id = archive.run().id();
        for (Instant at = archive.remains().minutesFrom(); at.isBefore(until); ) {
            FrameRows frames = archive.frames();
            Instant from = Resolution.floor(frames.first(Resolution.MINUTE, at).orElse(until), HOUR);
            Instant to = earlier(until, from.plus(HOUR));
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
                handle.execute("UPDATE runs SET minutes_from = ? WHERE id = ?", to.toEpochMilli(), id);
            });
            at = to;
        }
    }

    /** The last frames of a sampler that fell silent are in no coarser one yet, and stay. */
    private static void deleteRolledUp(FrameRows frames, Resolution resolution, Instant from, Instant to) {
        if (from.isBefore(to)) {
            Resolution coarser = resolution == Resolution.RAW ? Resolution.MINUTE : Resolution.HOUR;
            for (String source : frames.sources()) {
                frames.delete(source, resolution, from, earlier(to, frames.end(source, coarser)));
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
                        + ROWS_A_STEP + " OFFSET " + MOST_ALERTS,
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
            RunRows.bury(handle, id);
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
        return Terms.stored(run.setup().configuration()).window();
    }

    private static Instant before(Instant present, @Nullable Duration age) {
        return age == null ? Instant.EPOCH : present.minus(age);
    }

    private static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }
}
