package io.pgsoak.run.control;

import io.pgsoak.config.LoadConfig;
import io.pgsoak.model.Event;
import io.pgsoak.model.Regime;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an operator can order for a run that is going on. */
public sealed interface Command {
    /** Ends the run, with its summary. */
    record End() implements Command {
        @Override
        public Event toEvent(Regime regime, Instant at) {
            return Event.of(Event.Kind.STOP_ORDERED, at, Regime.OPERATOR, Run.ORDERED_TO_STOP + " by an operator.");
        }
    }

    /** Closes the load's connections. Sampling goes on, and the time does not count. */
    record Pause() implements Command {
        @Override
        public Event toEvent(Regime regime, Instant at) {
            if (regime.isPaused()) {
                throw new Controls.Refused("The load is paused already.");
            }
            return Event.of(Event.Kind.PAUSED, at, Regime.OPERATOR, "The load is paused.");
        }
    }

    /** Ends a pause. */
    record Resume() implements Command {
        @Override
        public Event toEvent(Regime regime, Instant at) {
            if (!regime.isPaused()) {
                throw new Controls.Refused("The load is not paused.");
            }
            if (regime.isHeldByGuard()) {
                throw new Controls.Refused("The target's disk is nearly full. The load goes on once there is room.");
            }
            return Event.of(Event.Kind.UNPAUSED, at, Regime.OPERATOR, "The load goes on.");
        }
    }

    /**
     * Sets the rate for the rest of the run.
     *
     * @param perSecond null for flat out
     */
    record Rate(@Nullable Double perSecond) implements Command {
        public Rate {
            if (perSecond != null && !(perSecond >= LoadConfig.LEAST_RATE && perSecond <= LoadConfig.MOST_RATE)) {
                throw SoakException.badInput(
                        "The rate cannot be " + perSecond + ".", "It must be a number from 0.001 to 100000000.");
            }
        }

        @Override
        public Event toEvent(Regime regime, Instant at) {
            if (Objects.equals(perSecond, regime.rate())) {
                throw new Controls.Refused("The rate is " + LoadConfig.describe(perSecond) + " already.");
            }
            return new Event(
                    Event.Kind.RATE_CHANGED,
                    at,
                    null,
                    Regime.OPERATOR,
                    "The rate was changed from " + LoadConfig.describe(regime.rate()) + " to "
                            + LoadConfig.describe(perSecond) + ".",
                    perSecond == null ? Map.of() : Map.of(Regime.RATE, perSecond));
        }
    }

    /** Puts a remark on the timeline. */
    record Note(String text) implements Command {
        public static final int LONGEST = 2000;

        public Note {
            if (text.isBlank() || text.length() > LONGEST || text.indexOf('\0') >= 0) {
                throw SoakException.badInput(
                        "A note cannot be empty, hold a NUL, or be longer than " + LONGEST + " characters.",
                        "Write what happened in a line or two.");
            }
        }

        @Override
        public Event toEvent(Regime regime, Instant at) {
            return Event.of(Event.Kind.NOTE, at, Regime.OPERATOR, text);
        }
    }

    /**
     * The event that carries it out.
     *
     * @throws Controls.Refused if it does not fit the state of the run
     */
    Event toEvent(Regime regime, Instant at);
}
