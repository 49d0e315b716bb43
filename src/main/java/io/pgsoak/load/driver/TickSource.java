package io.pgsoak.load.driver;

import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Tick;
import java.time.Instant;
import java.util.List;

/** Where a run's ticks come from: pgsoak's own load, or the server's count of someone else's. It is started once. */
public interface TickSource extends AutoCloseable {
    /** Gets ready, so that the first second is a full one. */
    default void connect() {}

    /** Before the start: drives no more once so many have finished. */
    default void limitTo(long transactions) {}

    /** Whether they have. */
    default boolean isDone() {
        return false;
    }

    /** Begins at a {@link System#nanoTime} that may lie ahead. */
    void start(long atNanoTime);

    /** Follows the commands in force. It may be called before the start. */
    void apply(LoadControlState controlState);

    /** Hears, many times a second, that this process is running. */
    default void heartbeat() {}

    /** Takes what it has found out besides its figures. */
    default List<Event> takeEvents(Instant at) {
        return List.of();
    }

    /** Takes all that finished since the last tick. */
    Tick tick(Instant second);

    /** Ends the load, and takes the rest. */
    Tick lastTick(Instant second);

    /** Forgets what piled up while this process was not running. */
    void dropBacklog();

    @Override
    void close();
}
