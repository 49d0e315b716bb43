package io.pgsoak.history;

import io.pgsoak.model.Alert;
import io.pgsoak.model.Event;
import io.pgsoak.model.FactChange;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.LoadStep;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run's stored history, as of one moment. */
public interface RunHistory {
    /** Later than anything in any archive. */
    Instant FOR_EVER = Instant.parse("9999-01-01T00:00:00Z");

    Run run();

    /** The time just after the last frame. */
    Instant end();

    /**
     * Passes on the frames that begin in a range, source by source and oldest first. They are of the given resolution
     * as far as it has been rolled up, and finer after that, so that together they cover everything once. Where that
     * resolution has expired they are of the finest that is left, and the first may then begin before the range.
     *
     * @param wanted the metrics to read; frames hold no others
     */
    void scan(Resolution resolution, Instant from, Instant to, Set<Metric> wanted, Consumer<Frame> consumer);

    /** Like the other scan, for the whole run. */
    default void scan(Resolution resolution, Set<Metric> wanted, Consumer<Frame> consumer) {
        scan(resolution, Instant.EPOCH, end(), wanted, consumer);
    }

    /** Whether a scan of seconds or minutes would take well under a second. */
    boolean isQuickToScan(Resolution resolution, Instant from, Instant to, Set<Metric> wanted);

    /** The sum of a scan of every metric over the whole run. */
    FrameSum totals();

    /** What earlier reads of the same store have worked out. */
    TrendCache trendCache();

    RetainedRanges remains();

    /** The summary of an ended run, if it has been stored so that the frames behind it may expire. */
    Optional<String> sealedSummary();

    /** Every alert, oldest first. */
    List<Alert> alerts();

    /** Oldest first. */
    List<FactChange> factChanges();

    /** The first events of the given kinds that touch a range, oldest first. */
    List<Event> events(Set<Event.Kind> kinds, Instant from, Instant to, int limit);

    /** The steps that have begun; none for a run whose load is the same throughout. */
    default List<LoadStep> steps() {
        return events(Set.of(Event.Kind.STEP_BEGAN), Instant.EPOCH, FOR_EVER, LoadStep.MAX).stream()
                .map(LoadStep::of)
                .toList();
    }

    /** The commands in force for a run that began with a rate, or without. */
    default LoadControlState controlState(@Nullable Double rate) {
        LoadControlState controlState = LoadControlState.initial(rate);
        for (Event order : events(LoadControlState.KINDS, Instant.EPOCH, FOR_EVER, 2 * LoadControlState.MAX_COMMANDS)) {
            controlState = controlState.after(order);
        }
        return controlState;
    }
}
