package io.pgsoak.model.fact;

import io.pgsoak.model.Labelled;
import java.time.Duration;
import java.util.List;

/** The oldest of each kind of thing that keeps vacuum from removing dead rows. */
public record Holders(List<Holder> oldest) implements Fact {
    /** In the order of blame, for those that hold the same transaction id. */
    public enum Kind implements Labelled {
        PREPARED_TRANSACTION,
        SESSION,
        REPLICATION_SLOT,
        STANDBY_FEEDBACK
    }

    /**
     * One of them.
     *
     * @param name what it goes by from one transaction to the next: an application, a slot
     * @param who how a sentence about it begins
     * @param handle its pid, or its name as an SQL literal
     * @param idle whether it is a session that runs no statement
     * @param held how long it has been seen to hold the same id
     */
    public record Holder(
            Kind kind, String name, String who, String handle, boolean idle, long ageXids, Duration held) {}

    public Holders {
        oldest = List.copyOf(oldest);
    }
}
