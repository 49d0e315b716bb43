package io.pgsoak.diagnosis.projection;

import io.pgsoak.model.IdKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run's load, carried on. Times are seconds of load since the run began. What is not known is null.
 *
 * @param seconds the time that it is carried on to
 * @param measuredSeconds the part of the run that it rests on
 * @param rate the load, as a multiple of the run's
 * @param changes the settings that differ from the run's
 * @param bytes of the database
 * @param headline what gives way first and when, and what autovacuum needs
 * @param failures all that gives way by then, the first first
 * @param vacuumLoad null if no table is modelled
 * @param freezes the first hundred
 * @param relations the largest first
 * @param curve of the database: as measured, and then as projected
 * @param basis what it takes for granted, and what it has no basis for
 */
public record Projection(
        long seconds,
        long measuredSeconds,
        double rate,
        List<String> changes,
        long nowBytes,
        long bytes,
        long lowBytes,
        long highBytes,
        boolean levelsOff,
        String headline,
        @Nullable Failure firstFailure,
        List<Failure> failures,
        @Nullable Load vacuumLoad,
        @Nullable Disk disk,
        Memory memory,
        List<Freeze> freezes,
        List<Relation> relations,
        List<Point> curve,
        List<String> basis) {

    /**
     * Something that gives way.
     *
     * @param what the name of the alert that it brings, or {@code cache_outgrown}
     * @param latestSeconds null if it may not have by the projection's end
     */
    public record Failure(
            String what,
            String subject,
            long seconds,
            long earliestSeconds,
            @Nullable Long latestSeconds,
            String text) {}

    /**
     * The share of autovacuum's capacity that the load needs.
     *
     * @param subject the table that needs most of it then
     * @param costPerSecond what the tables need now that share the budget, in units of cost
     * @param budgetPerSecond what the settings allow them; null if there is no delay
     */
    public record Load(
            double now,
            double then,
            double lowThen,
            double highThen,
            @Nullable String subject,
            double costPerSecond,
            @Nullable Double budgetPerSecond) {}

    /** The free space, after the database and its WAL. It is 0 once the disk is full. */
    public record Disk(long nowFreeBytes, long freeBytes, long lowFreeBytes, long highFreeBytes) {}

    /**
     * The pages that writes keep coming back to, against the server's memory.
     *
     * @param outgrownSeconds null if that does not happen by then, or the memory is not known
     */
    public record Memory(
            @Nullable Long bytes,
            long nowWorkingSetBytes,
            long workingSetBytes,
            @Nullable Long outgrownSeconds) {}

    /**
     * Vacuums that read all that is not frozen in some tables, one after another.
     *
     * @param subject the one with most to read
     * @param vacuumSeconds the time that they take with the whole budget
     * @param writtenBytes the pages that they dirty, which go to the WAL as well
     */
    public record Freeze(
            long seconds,
            IdKind ids,
            long tables,
            String subject,
            double vacuumSeconds,
            long readBytes,
            long writtenBytes) {}

    /** A table with its TOAST, or an index. */
    public record Relation(
            String name,
            String kind,
            long nowBytes,
            long bytes,
            long lowBytes,
            long highBytes,
            boolean levelsOff,
            List<Point> curve) {}

    /**
     * A size at a time.
     *
     * @param lowBytes null, like {@code highBytes}, where it was measured
     */
    public record Point(
            long seconds,
            long bytes,
            @Nullable Long lowBytes,
            @Nullable Long highBytes) {
        static Point of(double seconds, Range bytes) {
            return new Point(
                    Math.round(seconds), Math.round(bytes.likely()), Math.round(bytes.low()), Math.round(bytes.high()));
        }
    }
}
