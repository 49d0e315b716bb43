package io.pgsoak.diagnosis.disk;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.Severity;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The volume of WAL, and not the clock, sets off the checkpoints. */
public final class CheckpointsForced extends Detector {
    private static final int MIN_COUNT = 3;
    /** Checkpoints this close together leave no time in which a changed page is not written whole to the WAL. */
    private static final double PROBLEM_SECONDS = 15;

    /** Checkpoints that come after this share of {@code checkpoint_timeout} cost hardly more than timed ones. */
    private static final double HARMLESS_SHARE = 0.8;

    public CheckpointsForced() {
        super(AlertName.CHECKPOINTS_FORCED, Timing::lasting);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        RunTrend trend = context.trend();
        double end = trend.seconds();
        TrendSeries requested = trend.curve(Metric.CHECKPOINTS.of("requested"));
        double most = context.level(Metric.MAX_WAL_SIZE_BYTES.of()).orElse(Double.NaN);
        double timeout = context.level(Metric.CHECKPOINT_TIMEOUT_SECONDS.of()).orElse(Double.NaN);
        if (Double.isNaN(most + timeout)) {
            return List.of();
        }
        double from = Math.min(
                requested.since(MIN_COUNT),
                Math.max(0, end - (double) context.window().toSeconds()));
        if (Double.isNaN(from)) {
            return context.allClear(name());
        }
        double forced = requested.sum(from, end);
        double timed = trend.curve(Metric.CHECKPOINTS.of("timed")).sum(from, end);
        TrendSeries wal = trend.curve(Metric.WAL_BYTES.of());
        double pace = wal.mean(from, end);
        // The server requests one each time this much has been written. Those that a command asks for come sooner.
        double spread = 1 + context.settings().number("checkpoint_completion_target", 0.9);
        double distance = most / spread;
        boolean byWal = pace * (end - from) >= 0.4 * distance * (forced - 1);
        double apart = (end - from) / forced;
        boolean overdue = end - requested.since(1)
                > Math.max(3 * apart, (double) context.window().toSeconds());
        if (!byWal || overdue || timed >= forced || distance > 1.5 * pace * timeout) {
            return context.allClear(name());
        }
        if (2 * timed > forced) {
            return List.of();
        }
        double interval = Math.max(apart, Math.min(distance / pace, 1.5 * apart));

        if (interval > HARMLESS_SHARE * timeout) {
            return List.of();
        }
        ServerSettings settings = context.settings();
        return List.of(new Explanation(
                        Cause.MAX_WAL_SIZE,
                        Explanation.Blame.SERVER,
                        "At " + Format.bytes(pace) + " of WAL a second, max_wal_size = " + Format.bytes(most)
                                + " does not last that long.",
                        MaxWalSizeAdvice.advise(context, from, timeout, spread)
                                + (settings.text("wal_compression").equals("off")
                                        ? " wal_compression also cuts the full-page images that follow each checkpoint."
                                        : ""))
                .of(
                        DetectorContext.SERVER,
                        interval < Math.min(PROBLEM_SECONDS, timeout / 2) ? Severity.PROBLEM : Severity.NOTICE,
                        Format.count(forced, "checkpoint") + " were forced in " + Format.seconds(end - from)
                                + ", about "
                                + Format.seconds(interval) + " apart, where checkpoint_timeout is "
                                + Format.seconds(timeout) + "."));
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        double first = context.trend().curve(Metric.CHECKPOINTS.of("requested")).since(MIN_COUNT);
        return context.trend().failingSince((from, to) -> to <= first);
    }
}
