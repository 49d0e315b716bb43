package io.pgsoak.sample.server;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checkpoints: their counts, and each as an interval on the timeline. The server counts a timed checkpoint when its
 * time comes, even if it then skips it for lack of writes, so one is counted here only once it is seen to run. A
 * standby also counts each request that it has to turn down, as it does until its primary has made another checkpoint.
 */
final class CheckpointSampler extends Sampler {
    private static final String TIMED = "timed";
    private static final String REQUESTED = "requested";

    private @Nullable QueryRow before;
    private long timedThatRan;
    private long requestedThatRan;

    /** Why the checkpoint that is under way began; empty if none was seen to begin. */
    private String underWay = "";

    CheckpointSampler() {
        super("checkpoints");
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        QueryRow row = connection.row("checkpoints");
        long epoch = row.whole("epoch");
        if (before != null && before.whole("epoch") == epoch) {
            compare(before, row, readings);
        }
        before = row;
        readings.add(Metric.CHECKPOINTS.of(TIMED), timedThatRan);
        readings.add(Metric.CHECKPOINTS.of(REQUESTED), requestedThatRan);
        readings.add(Metric.CHECKPOINT_RUNNING.of(), row.number("running"));
        readings.add(Metric.CHECKPOINT_WRITE_SECONDS.of(), row.number("write_seconds"), epoch);
        readings.add(Metric.CHECKPOINT_SYNC_SECONDS.of(), row.number("sync_seconds"), epoch);
        readings.add(Metric.BGWRITER_BUFFERS.of("checkpointer"), row.number("buffers"), epoch);
        readings.add(Metric.CHECKPOINT_TIMEOUT_SECONDS.of(), row.number("timeout_seconds"));
    }

    private void compare(QueryRow earlier, QueryRow now, Readings readings) {
        // The control file changes a moment before the times are reported, so the times are what marks the end.
        double write = rise(earlier, now, "write_seconds");
        double sync = rise(earlier, now, "sync_seconds");
        boolean ended = write + sync > 0;
        // Without pg_monitor the checkpointer is hidden. It skips only when no WAL was written, so that has to do.
        boolean running = now.number("running") == null ? differs(earlier, now, "position") : now.is("running");
        boolean ran = running || ended || differs(earlier, now, "last_checkpoint");
        long timed = ran ? (long) rise(earlier, now, TIMED) : 0;
        long requested = (long) rise(earlier, now, REQUESTED);
        if (now.is("standby")) {
            requested = Math.min(requested, ran ? 1 : 0);
        }
        timedThatRan += timed;
        requestedThatRan += requested;
        String begun = requested > 0 ? REQUESTED : timed > 0 ? TIMED : "";

        if (ended) {
            boolean next = !underWay.isEmpty() && running;
            String reason = underWay.isEmpty() ? begun : underWay;
            readings.event(interval(reason.isEmpty() ? "unknown" : reason, now, write, sync, readings.now()));
            underWay = next ? begun : "";
        } else if (!begun.isEmpty()) {
            underWay = begun;
        }
    }

    private static Event interval(String reason, QueryRow row, double writeSeconds, double syncSeconds, Instant now) {
        // The server keeps the start in whole seconds, and its clock need not be ours.
        Instant start = now.minusMillis(Math.max(0, row.whole("last_began_millis_ago")));
        Instant end = Collections.min(List.of(now, start.plusMillis(Math.round((writeSeconds + syncSeconds) * 1000))));
        String text = "A checkpoint (" + reason + ") wrote for " + Format.millis(writeSeconds * 1000)
                + " and synced for " + Format.millis(syncSeconds * 1000) + ".";
        return new Event(
                Event.Kind.CHECKPOINT,
                start,
                end,
                reason,
                text,
                Map.of("writeSeconds", writeSeconds, "syncSeconds", syncSeconds));
    }

    private static double rise(QueryRow earlier, QueryRow now, String column) {
        return Math.max(
                0, requireNonNullElse(now.number(column), 0.0) - requireNonNullElse(earlier.number(column), 0.0));
    }

    private static boolean differs(QueryRow earlier, QueryRow now, String column) {
        return !earlier.text(column).equals(now.text(column));
    }
}
