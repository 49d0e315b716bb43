package io.pgsoak.run;

import io.pgsoak.engine.Output;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.store.RunWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a run's output to the store, and holds it back for a while if that fails. */
final class Journal implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

    /** About ten minutes of a run. */
    private static final int MOST_HELD = 2000;

    private final RunWriter writer;
    private final Deque<Output> held = new ArrayDeque<>();
    private boolean failing;

    Journal(RunWriter writer) {
        this.writer = writer;
    }

    void add(Output output) {
        if (held.size() == MOST_HELD) {
            held.removeFirst();
        }
        held.addLast(output);
        try {
            flush();
            if (failing) {
                LOG.info("The history can be written again.");
            }
            failing = false;
        } catch (SoakException e) {
            if (!failing) {
                LOG.warn("{} The run goes on, and its last minutes are kept in memory.", e.problem());
            }
            failing = true;
        }
    }

    boolean isFailing() {
        return failing;
    }

    /** Writes what is held back, or throws. */
    void flush() {
        writer.append(List.copyOf(held));
        held.clear();
    }

    void end(Run.Ending ending) {
        flush();
        writer.end(ending);
    }

    @Override
    public void close() {
        writer.close();
    }
}
