package io.pgsoak.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the data was brought to the age at which a run begins.
 *
 * @param rate transactions a second, for all that time
 * @param replayed the transactions that were really run
 * @param inBulk those whose rows were written in bulk
 * @param bytesBefore of the whole database, like {@code bytesAfter}
 * @param tables the largest that were written in bulk
 * @param shortfalls where this data is known to differ from data of that age
 */
public record Aged(
        long seconds,
        double rate,
        long replayed,
        long inBulk,
        double tookSeconds,
        long bytesBefore,
        long bytesAfter,
        List<Table> tables,
        Ids ids,
        List<Shortfall> shortfalls,
        List<String> notAged) {
    /** What no ageing gives. */
    public static final List<String> NEVER_AGED = List.of(
            "leaks and caches in the server's processes",
            "bloat of the catalogs",
            "what a schedule, a long transaction or an outage would have left",
            "the space of multixact members and of TOAST ids",
            "the state of the file system and the disk");

    /** What a table got in bulk. Rewritten rows were updated to themselves, which leaves the room that updates need. */
    public record Table(String table, long addedRows, long rewrittenRows) {}

    /** Something that a table lacks, or without a table, all the data. */
    public record Shortfall(
            @Nullable String table, String text, @Nullable String serverError) {
        public String describe() {
            return (table == null ? "" : table + ": ")
                    + text
                    + (serverError == null ? "" : " The server said: " + serverError + ".");
        }
    }

    /**
     * Transaction and multixact ids.
     *
     * @param transactionIds how many more the load would have used than the ageing of the data did; likewise {@code multixactIds}
     * @param method how they were moved on; null while they are as the ageing of the data left them
     */
    public record Ids(
            long transactionIds,
            long multixactIds,
            @Nullable String method,
            String text) {}

    public Aged with(Ids moved, double moreSeconds) {
        return new Aged(
                seconds,
                rate,
                replayed,
                inBulk,
                tookSeconds + moreSeconds,
                bytesBefore,
                bytesAfter,
                tables,
                moved,
                shortfalls,
                notAged);
    }

    public String describe() {
        return Format.seconds((double) seconds) + " at " + Format.number(rate) + " tps, in "
                + Format.seconds(tookSeconds) + ": " + Format.count(replayed, "transaction") + " replayed and "
                + Format.number((double) inBulk) + " written in bulk. The database went from "
                + Format.bytes((double) bytesBefore) + " to " + Format.bytes((double) bytesAfter) + ".";
    }
}
