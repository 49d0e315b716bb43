package io.pgsoak.load.workload;

/**
 * When a terminal's transactions are due, where it says so itself. Its worker waits until then, and latency counts from
 * then. A run's rate is then only a ceiling: what stays under it is not owed. Times are nanoseconds since the driver
 * started. It is used by the terminal's thread.
 */
public interface DueTimes {
    /** What {@link #claim} answers when it has nothing for now. It is asked again shortly, and nothing is released. */
    long NOTHING = Long.MIN_VALUE;

    /**
     * Takes the next transaction, and returns when it is due. That may be past.
     *
     * @param sinceNanos when the load last began again, after a pause or a time in which this process was not running.
     *     The server is not to blame for what fell due before.
     */
    long claim(long nowNanos, long sinceNanos);

    /**
     * Follows each claim, whatever became of it.
     *
     * @param tried whether the transaction was run, even if it failed; false if a pause, a change of rate or the end came
     *     first, so that it is still to do
     */
    void release(long nowNanos, boolean tried);
}
