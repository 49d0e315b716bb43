package io.pgsoak.run;

import io.pgsoak.diagnosis.Engine;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What gives a run its ticks: this process, or the drivers. */
interface TickProvider extends AutoCloseable {
    /** Waits for whatever may take long. The first samples come after it. */
    default void gather() throws InterruptedException {}

    /** Gets ready, and returns the whole second at which load can begin. */
    Instant prepare();

    /** For a resumed run: the gaps between its history and its new start that are known beforehand. */
    List<Event> resume(RunHistory past, LoadControlState controlState, @Nullable Instant waitingSince, Instant start);

    /** The work of a thread that passes ticks on until the load is over, or until this is closed. */
    Runnable begin(Instant start, Engine engine, Supplier<LoadControlState> controlState);

    /** Hears that the ticks up to this one are in the history. */
    default void stored(Instant second) {}

    @Override
    void close();
}
