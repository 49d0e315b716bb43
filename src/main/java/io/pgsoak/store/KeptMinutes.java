package io.pgsoak.store;

import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.RangeAggregate;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.Event;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.postgres.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * The table {@code kept_minutes}: where the seconds around alerts, stalls and the beginnings of steps do not expire. Each day has an allowance, so
 * that a server that stalls all the time cannot defeat expiry, nor one bad day use up that of the next.
 */
final class KeptMinutes {
    private static final Duration MINUTE = Resolution.MINUTE.length();
    private static final Duration DAY = Duration.ofDays(1);
    private static final SeriesKey SILENCE = Metric.LONGEST_SILENCE_SECONDS.of();
    private static final SeriesKey ZERO = Metric.ZERO_SECONDS.of();
    private static final double MIN_STALL_SECONDS = 1;

    private enum Reason implements Labelled {
        ALERT(180, 60, 90),
        STALL(30, 30, 30),
        STEP(0, (int) RangeAggregate.REACH.toSeconds(), 60);

        private final int secondsBefore;
        private final int secondsAfter;
        private final int minutesADay;

        Reason(int secondsBefore, int secondsAfter, int minutesADay) {
            this.secondsBefore = secondsBefore;
            this.secondsAfter = secondsAfter;
            this.minutesADay = minutesADay;
        }
    }

    private KeptMinutes() {}

    static void note(Handle handle, String runId, AlertChange change) {
        if (change.isNews()) {
            keep(handle, runId, change.at(), Reason.ALERT);
        }
    }

    static void note(Handle handle, String runId, Event event) {
        if (event.kind() == Event.Kind.STEP_BEGAN) {
            keep(handle, runId, event.at(), Reason.STEP);
        }
    }

    static void note(Handle handle, String runId, Frame frame) {
        if (frame.resolution() == Resolution.RAW && frame.source().equals(Frame.LOAD)) {
            Bucket zero = frame.values().get(ZERO);
            Bucket silence = frame.values().get(SILENCE);
            if ((zero != null && zero.sum() > 0) || (silence != null && silence.max() >= MIN_STALL_SECONDS)) {
                keep(handle, runId, frame.start(), Reason.STALL);
            }
        }
    }

    static NavigableSet<Instant> load(Handle handle, String runId, Instant from, Instant to) {
        return handle.select(
                        "SELECT start_at FROM kept_minutes WHERE run_id = ? AND start_at >= ? AND start_at < ?",
                        runId,
                        from,
                        to)
                .mapTo(Instant.class)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    static void release(Handle handle, String runId, Instant from, Instant to) {
        handle.execute("DELETE FROM kept_minutes WHERE run_id = ? AND start_at >= ? AND start_at < ?", runId, from, to);
    }

    private static void keep(Handle handle, String runId, Instant at, Reason reason) {
        Instant day = Resolution.floor(at, DAY);
        int used = (int) Sql.number(
                handle,
                "SELECT count(*) FROM kept_minutes WHERE run_id = ? AND start_at >= ? AND reason = ?",
                runId,
                day,
                reason.label());
        if (used >= reason.minutesADay) {
            return;
        }
        Instant last = at.plusSeconds(reason.secondsAfter);
        for (Instant minute = Resolution.floor(at.minusSeconds(reason.secondsBefore), MINUTE);
                !minute.isAfter(last);
                minute = minute.plus(MINUTE)) {
            // A minute whose seconds are already gone must not pass for one that has them.
            handle.execute(
                    "INSERT INTO kept_minutes SELECT id, ?, ? FROM runs WHERE id = ? AND seconds_from <= ? ON CONFLICT DO NOTHING",
                    minute,
                    reason.label(),
                    runId,
                    minute);
        }
    }
}
