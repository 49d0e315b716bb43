package io.pgsoak.model;

import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The commands in force for a run's load, by an operator or by the guard. It follows from the run's events alone, so it
 * outlasts a restart.
 *
 * @param rate transactions a second; null for flat out
 * @param rateSetByOperator whether an operator has set it, which takes it out of a schedule's hands
 * @param pause the event that paused the load, while it is paused
 * @param stop the event that ordered the run to end
 * @param orders how many such events there have been, notes included
 */
public record LoadControlState(
        @Nullable Double rate,
        boolean rateSetByOperator,
        @Nullable Event pause,
        @Nullable Event stop,
        int orders) {
    public static final Set<Event.Kind> KINDS = Set.of(
            Event.Kind.PAUSED, Event.Kind.UNPAUSED, Event.Kind.RATE_CHANGED, Event.Kind.STOP_ORDERED, Event.Kind.NOTE);

    /** No run takes more commands than this. */
    public static final int MAX_COMMANDS = 100_000;

    /** The subject of an operator's commands. */
    public static final String OPERATOR = "operator";

    /** The subject of the guard's. */
    public static final String GUARD = "guard";

    /** The figure of a change of rate. A change to flat out has none. */
    public static final String RATE = "tps";

    public static LoadControlState initial(@Nullable Double rate) {
        return new LoadControlState(rate, false, null, null, 0);
    }

    public LoadControlState after(Event event) {
        return switch (event.kind()) {
            case PAUSED -> new LoadControlState(rate, rateSetByOperator, event, stop, orders + 1);
            case UNPAUSED -> new LoadControlState(rate, rateSetByOperator, null, stop, orders + 1);
            case RATE_CHANGED -> new LoadControlState(event.figures().get(RATE), true, pause, stop, orders + 1);
            case STOP_ORDERED -> new LoadControlState(rate, rateSetByOperator, pause, event, orders + 1);
            case NOTE -> new LoadControlState(rate, rateSetByOperator, pause, stop, orders + 1);
            default -> this;
        };
    }

    /** The same at the rate that a schedule has come to. */
    public LoadControlState at(@Nullable Double scheduled) {
        return new LoadControlState(scheduled, rateSetByOperator, pause, stop, orders);
    }

    public boolean isPaused() {
        return pause != null;
    }

    public boolean isHeldByGuard() {
        return pause != null && pause.subject().equals(GUARD);
    }

    /** The gap that the present pause has left between two times. */
    public Event pauseGap(Instant from, Instant to) {
        return Event.gap(from, to, isHeldByGuard() ? "disk_full" : "paused", "The load was paused");
    }
}
