package io.pgsoak.run.schedule;

import java.util.function.Consumer;

/** One turn of an action. */
interface ScheduledAction {
    /**
     * Does it, and returns when it is done or in force.
     *
     * @param storeUndo takes the SQL that takes back a change which would outlast the session, before that is made
     */
    void begin(Consumer<String> storeUndo) throws InterruptedException;

    /** Whether the server refused its very first statement, so that its undo has nothing to take back. */
    default boolean changedNothing() {
        return false;
    }

    /** From another thread: cuts short a {@link #begin} that has not returned. That thread is interrupted too. */
    default void cancel() {}

    /** Ends its sessions and processes. It follows every {@link #begin}, also one that has failed. */
    void end() throws InterruptedException;
}
