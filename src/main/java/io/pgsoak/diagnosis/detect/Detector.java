package io.pgsoak.diagnosis.detect;

import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.EngineInput;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Looks for one kind of fault. An instance serves one run. */
public abstract class Detector {
    private final AlertName name;
    private final Function<Duration, Timing> timing;

    protected Detector(AlertName name) {
        this(name, Timing::windowed);
    }

    /** Takes its timing for a given {@code alerts.window}. */
    protected Detector(AlertName name, Function<Duration, Timing> timing) {
        this.name = name;
        this.timing = timing;
    }

    public final AlertName name() {
        return name;
    }

    final Timing timing(Duration window) {
        return timing.apply(window);
    }

    /**
     * Is asked at ticks, as often as its {@link #timing} says. A subject without a finding is unknown, and its alert stays as it
     * is: only {@link DetectorContext#allClear} resolves one.
     */
    public abstract List<Finding> evaluate(DetectorContext context);

    /**
     * When the fault of a subject began. It is asked once, as the alert fires. Empty dates it by its first finding, which for
     * a fault that is judged over a window is later.
     */
    protected Optional<Instant> began(DetectorContext context, String subject) {
        return Optional.empty();
    }

    /**
     * A fault that an event, or the final check, proves by itself. Its alert fires at once, also when no tick follows.
     *
     * @param schema the workload's
     */
    public Optional<Finding> onInput(EngineInput input, RecentHistory recent, RunTrend trend, String schema) {
        return Optional.empty();
    }

    /**
     * Whether a problem of its may go back to being a notice. Otherwise it stays a problem until it resolves, with the
     * evidence that made it one.
     */
    public boolean canDowngrade() {
        return false;
    }

    /**
     * A detector's pace and hysteresis.
     *
     * @param every how often it is asked
     * @param fireAfter how long a fault must last before the alert fires
     * @param resolveAfter how long all must be well before the alert resolves
     * @param backsOff whether that time doubles for an alert that soon fires again
     */
    public record Timing(Duration every, Duration fireAfter, Duration resolveAfter, boolean backsOff) {
        /** For faults that must show within seconds, and of which each is an event of its own. */
        public static Timing prompt(Duration resolveAfter) {
            return new Timing(Duration.ofSeconds(1), Duration.ZERO, resolveAfter, false);
        }

        /** For faults that are judged over a window. A finding must last for a quarter of one more before it fires. */
        public static Timing windowed(Duration window) {
            return new Timing(share(window, 12), window.dividedBy(4), window.dividedBy(2), true);
        }

        /** For a detector that itself waits until a fault has lasted, so that its finding fires at once. */
        public static Timing lasting(Duration window) {
            return new Timing(share(window, 4), Duration.ZERO, window.dividedBy(2), true);
        }

        private static Duration share(Duration window, int parts) {
            return Duration.ofSeconds(Math.max(1, window.toSeconds() / parts));
        }
    }
}
