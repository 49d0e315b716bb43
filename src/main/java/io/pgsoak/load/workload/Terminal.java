package io.pgsoak.load.workload;

import java.sql.SQLException;
import java.util.Optional;

/** One client's transactions. It is used by one thread, and outlives its connections. */
public interface Terminal extends TransactionRunner {
    /** What {@link #next} answers when there is nothing to do for now. */
    int NOTHING = -1;

    /** How a transaction that did not fail ended. */
    enum Outcome {
        COMMITTED,
        /** As the workload intends; no error. */
        ROLLED_BACK
    }

    /** What runs its transactions that only read on a connection of their own, if it has any such. It is asked once. */
    default Optional<TransactionRunner> reader() {
        return Optional.empty();
    }

    /** Whether the transaction that was drawn is one of those. */
    default boolean onlyReads() {
        return false;
    }

    /** Its own due times, if it keeps any. It is asked once. */
    default Optional<DueTimes> dueTimes() {
        return Optional.empty();
    }

    /** Draws the next transaction and its input, and returns its type. */
    int next() throws SQLException;
}
