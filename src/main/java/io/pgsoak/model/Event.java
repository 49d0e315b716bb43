package io.pgsoak.model;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened on the timeline.
 *
 * @param until the end of an event that has a length
 * @param subject what it concerns; for a gap or a checkpoint, its reason
 * @param figures its numbers, with their units in their names
 */
public record Event(
        Kind kind, Instant at, @Nullable Instant until, String subject, String text, Map<String, Double> figures)
        implements EngineInput {
    /** The figure that marks a scheduled action's failure. */
    public static final String FAILED = "failed";

    /** The figure that marks a blocker as a vacuum to prevent wraparound. */
    public static final String FREEZING = "freezing";

    /** The figure that marks a blocker as a vacuum that truncates its table. */
    public static final String TRUNCATING = "truncating";

    /** The labels of these are stored, so they may never change. */
    public enum Kind implements Labelled {
        RUN_STARTED,
        RUN_RESUMED,
        RUN_ENDED,
        /** The subject is the name of the {@link LoadStep}. */
        STEP_BEGAN,
        /** The subject of these five is who gave the command: the operator or the guard. */
        PAUSED,
        UNPAUSED,
        RATE_CHANGED,
        STOP_ORDERED,
        NOTE,
        /** Time in which pgsoak itself was not running, or its load was paused. It is neither counted nor judged. */
        GAP,
        /** An action of the schedule has begun, ended or failed. */
        SCHEDULED,
        /** The run has ended, and an action of its schedule is still in force. */
        UNDO_FAILED,
        CLOCK_STEPPED,
        HISTORY_UNWRITABLE,
        /** The subject of these two is a driver's name. */
        DRIVER_LOST,
        SHARE_TAKEN,
        OUTAGE_BEGAN,
        /** The whole of an outage. It is recorded once throughput is back. */
        OUTAGE,
        /** The subject says whether commits were synchronous or asynchronous. */
        COMMITS_LOST,
        /** Commits may have been lost unseen. */
        COMMITS_UNCHECKED,
        /** A slice of the data breaks the condition that is the subject. */
        CONDITION_BROKEN,
        /** The server's error for the type of transaction that is the subject. */
        TRANSACTION_FAILED,
        ALERT_FIRED,
        /** An alert that is firing has got another severity or cause. */
        ALERT_CHANGED,
        ALERT_RESOLVED,
        SETTING_CHANGED,
        SERVER_RESTARTED,
        /** pgsoak has started its private server again. */
        SERVER_REVIVED,
        STATISTICS_RESET,
        CHECKPOINT,
        /** A line of the server's log about a checkpoint. */
        CHECKPOINT_LOGGED,
        AUTOVACUUM,
        AUTOVACUUM_CANCELLED,
        /**
         * From when the oldest id reached its limit for freezing until it was back under it. The subject is the server,
         * or one table.
         */
        FREEZE,
        HORIZON_HELD,
        BLOCKING,
        /** The text of a statement that has begun to have series of its own. The figures are its usage until then. */
        STATEMENT,
        /** A statement's first plan, or one that differs from its last. */
        STATEMENT_PLAN,
        /** What the source of a twin did as a whole. */
        SOURCE_LOAD,
        /** What it wrote to a table. */
        SOURCE_TABLE,
        /** One of its statements that the twin does not run. The subject says why. */
        SOURCE_STATEMENT,
        /** One of its settings that the target does not share. */
        SOURCE_SETTING,
        /** The projection that the run is scored against. */
        PROJECTED,
        /** Something cannot be measured. The text says how to get it. */
        UNAVAILABLE
    }

    public Event {
        figures = Collections.unmodifiableSortedMap(new TreeMap<>(figures));
    }

    /** When it was over. */
    public Instant end() {
        return until == null ? at : until;
    }

    public static Event of(Kind kind, Instant at, String subject, String text) {
        return new Event(kind, at, null, subject, text, Map.of());
    }

    public static Event commitsUnchecked(Instant at, String why) {
        return of(Kind.COMMITS_UNCHECKED, at, "commits", "Lost commits cannot be ruled out. " + why);
    }

    public static Event gap(Instant from, Instant to, String reason) {
        return gap(from, to, reason, "pgsoak was not running");
    }

    public static Event gap(Instant from, Instant to, String reason, String what) {
        return new Event(
                Kind.GAP,
                from,
                to,
                reason,
                what + " for " + Format.duration(Duration.between(from, to)) + ".",
                Map.of());
    }
}
