package io.pgsoak.run;

import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.store.RunWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes a run's output to the store, and holds it back if that fails. When the buffer is full the oldest seconds go
 * first, since the totals live on in the minutes and hours.
 */
final class BufferedRunWriter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BufferedRunWriter.class);
    private static final Duration RETRY = Duration.ofSeconds(2);

    /** Samples wait for the next tick, since a transaction for each would be most of what storing costs. A pause has no ticks. */
    private static final Duration MAX_WAIT = Duration.ofMillis(1500);

    /** About ten minutes of a run. */
    private static final int MAX_WHOLE = 5000;

    /** Roll-ups, alerts and events of about six hours. */
    private static final int MAX_THINNED = 10_000;

    private final RunWriter writer;
    private final Supplier<Instant> clock;
    private final Deque<EngineOutput> whole = new ArrayDeque<>();
    private final Deque<EngineOutput> thinned = new ArrayDeque<>();
    private final Map<String, byte[]> state = new HashMap<>();
    private @Nullable Instant failingSince;
    private Instant nextAttempt = Instant.EPOCH;
    private Instant writtenAt = Instant.EPOCH;
    private String loss = "";

    BufferedRunWriter(RunWriter writer, Supplier<Instant> clock) {
        this.writer = writer;
        this.clock = clock;
    }

    void add(EngineOutput output) {
        if (whole.size() == MAX_WHOLE) {
            thin(whole.removeFirst());
        }
        whole.addLast(output);
        Instant now = clock.get();
        if (!now.isBefore(nextAttempt) && !(holdsOnlySamples(output) && now.isBefore(writtenAt.plus(MAX_WAIT)))) {
            tryFlush();
        }
    }

    private static boolean holdsOnlySamples(EngineOutput output) {
        return output.events().isEmpty()
                && output.alerts().isEmpty()
                && output.frames().stream().noneMatch(frame -> frame.source().equals(Frame.LOAD));
    }

    /** Has a piece of state written after the next output, in place of the last of that name. */
    void keep(String name, byte[] value) {
        state.put(name, value);
    }

    boolean isFailing() {
        return failingSince != null;
    }

    /** Writes what is held back. If it cannot, it waits for room until it is stopped, and then throws. */
    void flush(StopSignal stop) throws InterruptedException {
        while (!stop.isRequested() && !tryFlush()) {
            Thread.sleep(RETRY.toMillis());
        }
        write();
    }

    void end(Run.Ending ending, StopSignal stop) throws InterruptedException {
        flush(stop);
        writer.end(ending);
    }

    @Override
    public void close() {
        writer.close();
    }

    private boolean tryFlush() {
        Instant now = clock.get();
        try {
            write();
            return true;
        } catch (SoakException e) {
            if (failingSince == null) {
                LOG.warn("{} The run goes on, and its history is kept in memory until it can be written.", e.problem());
                failingSince = now;
            }
            nextAttempt = now.plus(RETRY);
            return false;
        }
    }

    private void write() {
        List<EngineOutput> outputs = new ArrayList<>(thinned);
        outputs.addAll(whole);
        Instant since = failingSince;
        String spell = "";
        if (since != null) {
            Instant now = clock.get();
            spell = "The history could not be written for " + Format.duration(Duration.between(since, now)) + ". "
                    + (loss.isEmpty() ? "Nothing was lost." : loss);
            outputs.add(
                    EngineOutput.of(new Event(Event.Kind.HISTORY_UNWRITABLE, since, now, "history", spell, Map.of())));
        }
        writer.append(outputs, state);
        if (since != null) {
            LOG.info(spell);
        }
        thinned.clear();
        whole.clear();
        state.clear();
        writtenAt = clock.get();
        failingSince = null;
        loss = "";
    }

    private void thin(EngineOutput output) {
        List<Frame> rolledUp = output.frames().stream()
                .filter(frame -> frame.resolution() != Resolution.RAW)
                .toList();
        loss = loss.isEmpty() ? "For part of that time, only the minutes were kept." : loss;
        if (rolledUp.isEmpty()
                && output.events().isEmpty()
                && output.alerts().isEmpty()
                && output.facts().isEmpty()) {
            return;
        }
        if (thinned.size() == MAX_THINNED) {
            thinned.removeFirst();
            loss = "The first part of that time is lost.";
        }
        thinned.addLast(new EngineOutput(rolledUp, output.alerts(), output.events(), output.facts()));
    }
}
