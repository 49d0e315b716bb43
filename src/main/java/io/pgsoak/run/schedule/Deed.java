package io.pgsoak.run.schedule;

/** One turn of an action. */
interface Deed {
    /** Does it, and returns when it is done or in force. */
    void begin() throws InterruptedException;

    /** From another thread: cuts short a {@link #begin} that has not returned. That thread is interrupted too. */
    default void cancel() {}

    /** Takes back whatever lasts. It follows every {@link #begin}, also one that has failed. */
    void end() throws InterruptedException;
}
