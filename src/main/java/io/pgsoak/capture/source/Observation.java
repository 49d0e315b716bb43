package io.pgsoak.capture.source;

import io.pgsoak.diagnosis.stats.CompactSizeEstimator;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the source did in some seconds.
 *
 * @param walBytes the database's share of the server's
 * @param xids the transactions that wrote, in the whole server
 * @param firstXid the next transaction id as it began
 * @param lateXid the same when a tenth of the time was left
 * @param heldSeconds for how long vacuum had been kept back, if it was throughout; else 0
 * @param writes each table's, by OID
 * @param sizes at the end, of tables and B-trees, by name
 * @param noStatements why there are none; empty if they could be read
 */
public record Observation(
        int major,
        Instant end,
        double seconds,
        double walBytes,
        long transactions,
        long xids,
        long firstXid,
        long lateXid,
        double heldSeconds,
        SourceCatalog catalog,
        Map<Long, Writes> writes,
        Map<String, Size> sizes,
        Map<String, Size> sizesAtFirst,
        List<Statement> statements,
        String noStatements,
        SessionEvidence sessions,
        List<Setting> settings) {
    /**
     * A table's counters, and its rows at the end.
     *
     * @param moved the updates that went to another page; negative where the server does not count them
     * @param chunks those that were added to its TOAST
     */
    public record Writes(
            long oid,
            long inserted,
            long updated,
            long hotUpdated,
            long moved,
            long deleted,
            long chunks,
            long live,
            long dead) {
        public static final Writes NONE = new Writes(0, 0, 0, 0, 0, 0, 0, 0, 0);

        Writes since(Writes before) {
            return new Writes(
                    oid,
                    inserted - before.inserted,
                    updated - before.updated,
                    hotUpdated - before.hotUpdated,
                    moved < 0 ? moved : moved - before.moved,
                    deleted - before.deleted,
                    Math.max(0, chunks - before.chunks),
                    live,
                    dead);
        }

        public Writes plus(Writes other) {
            return new Writes(
                    oid,
                    inserted + other.inserted,
                    updated + other.updated,
                    hotUpdated + other.hotUpdated,
                    moved + other.moved,
                    deleted + other.deleted,
                    chunks + other.chunks,
                    live + other.live,
                    dead + other.dead);
        }

        public long rows() {
            return inserted + updated + deleted;
        }
    }

    /** The bytes of all of a relation, and of its heap's and its TOAST's pages alone. */
    public record Size(long oid, String name, long bytes, long heapBytes, long toastBytes) {
        public static final Size NONE = new Size(0, "", 0, 0, 0);

        public double heapPages() {
            return (double) heapBytes / CompactSizeEstimator.PAGE_BYTES;
        }

        public Size times(double share) {
            return new Size(
                    oid,
                    name,
                    Math.round((double) bytes * share),
                    Math.round((double) heapBytes * share),
                    Math.round((double) toastBytes * share));
        }
    }

    /** An entry of {@code pg_stat_statements}. Its text may hold literals. */
    public record Statement(String id, boolean here, long calls, long rows, double walBytes, String text) {
        Statement since(@Nullable Statement before) {
            return before == null || before.calls > calls
                    ? this
                    : new Statement(
                            id,
                            here,
                            calls - before.calls,
                            Math.max(0, rows - before.rows),
                            Math.max(0, walBytes - before.walBytes),
                            text);
        }
    }

    /** One of the server's, in its base unit. */
    public record Setting(String name, String value, String unit, boolean stock) {}

    public Writes writesOf(SourceTable table) {
        return writes.getOrDefault(table.oid(), Writes.NONE);
    }

    public Size sizeOf(String relation) {
        return sizes.getOrDefault(relation, Size.NONE);
    }
}
