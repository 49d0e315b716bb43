package io.pgsoak.diagnosis.service;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Again and again, most sessions are replaced within seconds of each other. */
public final class ConnectionsExpireTogether extends Detector {
    private static final int MIN_SESSIONS = 8;
    /** Sessions that last less than this are not pooled. */
    private static final double MIN_LIFETIME_SECONDS = 10;

    private static final int MIN_BURSTS = 2;
    /** It resolves when none has come for this many times as long as they were apart. */
    private static final double OVERDUE = 2.5;

    /** When most of the present sessions began, if that was together. */
    private @Nullable Instant began;

    private Instant seenAt = Instant.EPOCH;
    private int bursts;
    private double apartSeconds;
    private double sessions;

    public ConnectionsExpireTogether() {
        super(AlertName.CONNECTIONS_EXPIRE_TOGETHER, window -> Timing.prompt(window.dividedBy(2)));
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        Instant at =
                context.series(Metric.SESSIONS_MEDIAN_AGE_SECONDS.of()).lastAt().orElse(seenAt);
        if (at.equals(seenAt)) {
            return standing(context);
        }
        Instant before = seenAt;
        seenAt = at;
        double together = context.level(Metric.SESSIONS_SAME_AGE.of()).orElse(0);
        if (together
                >= Math.max(
                        MIN_SESSIONS, context.level(Metric.SESSIONS_OPEN.of()).orElse(0) / 2)) {
            Instant start = at.minusSeconds((long)
                    context.level(Metric.SESSIONS_MEDIAN_AGE_SECONDS.of()).orElse(0));
            if (began != null && start.isAfter(began.plusSeconds(5))) {
                double apart = (double) Duration.between(began, start).toSeconds();
                // They must have been seen to last, or each sample of short connections would be a burst.
                boolean expired = apart >= MIN_LIFETIME_SECONDS
                        && !before.isBefore(began.plusSeconds((long) MIN_LIFETIME_SECONDS / 2))
                        && !wereCutOff(context, start);
                bursts = expired ? bursts + 1 : 0;
                apartSeconds = apart;
                sessions = together;
                began = start;
            }
            began = requireNonNullElse(began, start);
        }
        if (began != null && (double) Duration.between(began, at).toSeconds() > OVERDUE * apartSeconds) {
            bursts = 0;
        }
        return standing(context);
    }

    private static boolean wereCutOff(DetectorContext context, Instant start) {
        Instant shortlyBefore = start.minusSeconds(30);
        return context.since().isAfter(shortlyBefore.plusSeconds(25))
                || context.alerts().hasFiredSince(AlertName.TARGET_DOWN, shortlyBefore);
    }

    private List<Finding> standing(DetectorContext context) {
        return bursts < MIN_BURSTS
                ? context.allClear(name())
                : List.of(new Explanation(
                                Cause.CONNECTION_STORM,
                                Explanation.Blame.SERVER,
                                "Each new session costs a process, a login and cold caches.",
                                "Give the pool's connection lifetime some jitter, so that they expire one by one.")
                        .of(
                                DetectorContext.SERVER,
                                Severity.NOTICE,
                                Format.count(sessions, "session") + " were replaced within seconds of each other, "
                                        + Format.seconds(apartSeconds) + " after the same had happened before."));
    }
}
