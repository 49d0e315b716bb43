package io.pgsoak.model;

import java.time.Duration;
import java.util.List;

/** The oldest of each kind and scope of thing that keeps vacuum from removing dead rows. */
public record XminHolders(List<Holder> oldest) implements Fact {
    /** In the order of blame, for those that hold the same transaction id. */
    public enum Kind implements Labelled {
        PREPARED_TRANSACTION,
        SESSION,
        REPLICATION_SLOT,
        STANDBY_FEEDBACK
    }

    /** What it holds back. */
    public enum Scope implements Labelled {
        /** Every vacuum in this database. */
        DATABASE,
        /** An id in another database holds only those vacuums that begin while a query runs in this one. */
        OTHER_DATABASE,
        /** Before version 14, a snapshot in another database stops pruning, but not vacuum. */
        PRUNING,
        /** A slot's {@code catalog_xmin} holds the catalogs alone. */
        CATALOGS
    }

    /** What a session is doing. Any other holder is idle. */
    public enum Doing implements Labelled {
        IDLE,
        STATEMENT,
        /** It is stuck sending to a client that does not read, which no timeout of its transaction ends. */
        CLIENT_WRITE,
        /** Unlike its vacuums, autovacuum's analyzes have a snapshot. */
        AUTOANALYZE
    }

    /**
     * One of them.
     *
     * @param name what it goes by from one transaction to the next: an application, a slot
     * @param who how a sentence about it begins
     * @param details sentences on a session's user, client and last statement; empty for any other holder
     * @param handle its pid, or its name as an SQL literal
     * @param analyzed the table that autovacuum analyzes; empty for any other holder
     * @param held for how long the id that it holds has been given out, as far as the run has seen
     */
    public record Holder(
            Kind kind,
            Scope scope,
            String name,
            String who,
            String details,
            String handle,
            Doing doing,
            String analyzed,
            long ageXids,
            Duration held) {}

    public XminHolders {
        oldest = List.copyOf(oldest);
    }
}
