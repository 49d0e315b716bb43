package io.pgsoak.load.workload;

import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** How a workload's data is aged. */
public interface AgeRules {
    /** The transactions a second that an age stands for; null if that is not known. */
    default @Nullable Double rate(@Nullable Double configured, int clients) {
        return configured;
    }

    /** What to run flat out; empty if the load goes by the clock or by steps, and all is written in bulk. */
    Optional<Mix> replay(long dataSeed, int clients);

    /** Empty to have the rows that the replay adds copied. */
    Optional<BulkWriter> writer();

    /** What so many transactions at a rate come to; empty if only the replay can show that. */
    Optional<Volume> volume(double transactions, double rate);

    /** Whether the load removes the rows of a table, named without its schema, by the time of day. */
    default boolean purgesByClock(String table) {
        return false;
    }

    /** Whether the load has a statement that deletes from a table, named without its schema. */
    default boolean deletesFrom(String table) {
        return false;
    }

    /** Sentences on how this workload's aged data always differs from the real thing. */
    default List<String> shortfalls() {
        return List.of();
    }

    /** About how many bytes the database gains, and how long it takes to write them in bulk. */
    record Volume(double bytes, double seconds) {}

    /** Writes what many transactions would have, and keeps the workload's conditions. */
    @FunctionalInterface
    interface BulkWriter {
        void write(Bulk bulk);
    }

    /** The transactions that a writer stands in for. */
    interface Bulk {
        /** In autocommit. */
        Handle handle();

        long transactions();

        double rate();

        int clients();

        long dataSeed();

        /** Hears what share of the work is done, and runs the vacuums that are due after so many more transactions. */
        void advance(double done, double moreTransactions);
    }
}
