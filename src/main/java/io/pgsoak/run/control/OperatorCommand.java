package io.pgsoak.run.control;

import io.pgsoak.config.LoadConfig;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.SoakException;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an operator can ask of a run that is going on. */
public sealed interface OperatorCommand {
    /** Ends the run, with its summary. */
    record End() implements OperatorCommand {
        @Override
        public Event toEvent(LoadControlState controlState, Instant at) {
            return Event.of(
                    Event.Kind.STOP_ORDERED, at, LoadControlState.OPERATOR, "The run was stopped by an operator.");
        }
    }

    /** Closes the load's connections. Sampling goes on, and the time does not count. */
    record Pause() implements OperatorCommand {
        @Override
        public Event toEvent(LoadControlState controlState, Instant at) {
            if (controlState.isPaused()) {
                throw new Controls.Refused("The load is paused already.");
            }
            return Event.of(Event.Kind.PAUSED, at, LoadControlState.OPERATOR, "The load is paused.");
        }
    }

    /** Ends a pause. */
    record Resume() implements OperatorCommand {
        @Override
        public Event toEvent(LoadControlState controlState, Instant at) {
            if (!controlState.isPaused()) {
                throw new Controls.Refused("The load is not paused.");
            }
            if (controlState.isHeldByGuard()) {
                throw new Controls.Refused("The target's disk is nearly full. The load goes on once there is room.");
            }
            return Event.of(Event.Kind.UNPAUSED, at, LoadControlState.OPERATOR, "The load goes on.");
        }
    }

    /**
     * Sets the rate for the rest of the run.
     *
     * @param perSecond null for flat out
     */
    record Rate(@Nullable Double perSecond) implements OperatorCommand {
        public Rate {
            if (perSecond != null && !(perSecond >= LoadConfig.MIN_RATE && perSecond <= LoadConfig.MAX_RATE)) {
                throw SoakException.badInput(
                        "The rate cannot be " + perSecond + ".", "It must be a number from 0.001 to 100000000.");
            }
        }

        @Override
        public Event toEvent(LoadControlState controlState, Instant at) {
            if (Objects.equals(perSecond, controlState.rate())) {
                throw new Controls.Refused("The rate is " + LoadConfig.describe(perSecond) + " already.");
            }
            return new Event(
                    Event.Kind.RATE_CHANGED,
                    at,
                    null,
                    LoadControlState.OPERATOR,
                    "The rate was changed from " + LoadConfig.describe(controlState.rate()) + " to "
                            + LoadConfig.describe(perSecond) + ".",
                    perSecond == null ? Map.of() : Map.of(LoadControlState.RATE, perSecond));
        }
    }

    /** Puts a remark on the timeline. */
    record Note(String text) implements OperatorCommand {
        static final int MAX_LENGTH = 2000;

        public Note {
            if (text.isBlank() || text.length() > MAX_LENGTH || text.indexOf('\0') >= 0) {
                throw SoakException.badInput(
                        "A note cannot be empty, hold a NUL, or be longer than " + MAX_LENGTH + " characters.",
                        "Write what happened in a line or two.");
            }
        }

        @Override
        public Event toEvent(LoadControlState controlState, Instant at) {
            return Event.of(Event.Kind.NOTE, at, LoadControlState.OPERATOR, text);
        }
    }

    /**
     * The event that carries it out.
     *
     * @throws Controls.Refused if it does not fit the state of the run
     */
    Event toEvent(LoadControlState controlState, Instant at);
}
