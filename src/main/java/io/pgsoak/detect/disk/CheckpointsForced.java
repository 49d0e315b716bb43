package io.pgsoak.detect.disk;

import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.history.Course;
import io.pgsoak.history.Curve;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Severity;
import io.pgsoak.model.fact.Settings;
import java.time.Duration;
import java.util.List;

/** The volume of WAL, and not the clock, sets off the checkpoints. */
public final class CheckpointsForced implements Detector {
    private static final int FEWEST = 3;
    /** Checkpoints this close together leave no time in which a changed page is not written whole to the WAL. */
    private static final double PROBLEM_SECONDS = 15;

    /** Checkpoints that come after this share of {@code checkpoint_timeout} cost hardly more than timed ones. */
    private static final double HARMLESS_SHARE = 0.8;

    @Override
    public AlertName name() {
        return AlertName.CHECKPOINTS_FORCED;
    }

    @Override
    public Timing timing(Duration window) {
        return Timing.lasting(window);
    }

    @Override
    public List<Finding> judge(Scene scene) {
        Course course = scene.course();
        double end = course.seconds();
        Curve requested = course.curve(Metric.CHECKPOINTS.of("requested"));
        double most = scene.level(Metric.MAX_WAL_SIZE_BYTES.of()).orElse(Double.NaN);
        double timeout = scene.level(Metric.CHECKPOINT_TIMEOUT_SECONDS.of()).orElse(Double.NaN);
        if (Double.isNaN(most + timeout)) {
            return List.of();
        }
        double from = Math.min(
                requested.since(FEWEST),
                Math.max(0, end - (double) scene.window().toSeconds()));
        if (Double.isNaN(from)) {
            return scene.allClear(name());
        }
        double forced = requested.sum(from, end);
        double timed = course.curve(Metric.CHECKPOINTS.of("timed")).sum(from, end);
        Curve wal = course.curve(Metric.WAL_BYTES.of());
        double pace = wal.mean(from, end);
        // The server requests one each time this much has been written. Those that a command asks for come sooner.
        double spread = 1 + scene.settings().number("checkpoint_completion_target", 0.9);
        double distance = most / spread;
        boolean byWal = pace * (end - from) >= 0.4 * distance * (forced - 1);
        double apart = (end - from) / forced;
        boolean overdue = end - requested.since(1)
                > Math.max(3 * apart, (double) scene.window().toSeconds());
        if (!byWal || overdue || timed >= forced || distance > 1.5 * pace * timeout) {
            return scene.allClear(name());
        }
        if (2 * timed > forced) {
            return List.of();
        }
        double interval = Math.max(apart, Math.min(distance / pace, 1.5 * apart));

        if (interval > HARMLESS_SHARE * timeout) {
            return List.of();
        }
        Settings settings = scene.settings();
        return List.of(new Explanation(
                        Cause.MAX_WAL_SIZE,
                        Explanation.Blame.SERVER,
                        "At " + Words.bytes(pace) + " of WAL a second, max_wal_size = " + Words.bytes(most)
                                + " does not last that long.",
                        WalRoom.advise(scene, from, timeout, spread)
                                + (settings.text("wal_compression").equals("off")
                                        ? " wal_compression also cuts the full-page images that follow each checkpoint."
                                        : ""))
                .of(
                        Scene.SERVER,
                        interval < Math.min(PROBLEM_SECONDS, timeout / 2) ? Severity.PROBLEM : Severity.NOTICE,
                        Words.count(forced, "checkpoint") + " were forced in " + Words.seconds(end - from) + ", about "
                                + Words.seconds(interval) + " apart, where checkpoint_timeout is "
                                + Words.seconds(timeout) + "."));
    }
}
