package io.pgsoak.sample.space;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import io.pgsoak.diagnosis.stats.CompactSizeEstimator;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Metric;
import io.pgsoak.model.RelationNames;
import io.pgsoak.sample.QueryRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of a table, a TOAST table or an index, by its OID, which outlasts a rename. A TOAST table has its own
 * rows and vacuums, but its size is part of its table's. Guarded by the {@link RelationRegistry}.
 */
final class Relation {
    /** The counters of a table that are passed on, by their columns in {@code tables.13.sql}. */
    static final Map<String, Metric> COUNTERS = Map.of(
            "inserted", Metric.ROWS_INSERTED,
            "updated", Metric.ROWS_UPDATED,
            "hot_updated", Metric.ROWS_HOT_UPDATED,
            "deleted", Metric.ROWS_DELETED,
            "autovacuums", Metric.AUTOVACUUMS,
            "vacuums", Metric.MANUAL_VACUUMS);

    private static final List<String> WRITES = List.of("inserted", "updated", "deleted");

    /** A catalog, or a table outside the chosen schema, is watched once it has this many more dead rows, or bytes. */
    private static final long NOTABLE_ROWS = 1000;

    private static final long NOTABLE_BYTES = 1 << 20;

    /** What it is. */
    enum Kind implements Labelled {
        TABLE,
        TOAST,
        INDEX
    }

    final long oid;
    final Kind kind;

    /** The table that it belongs to, or a table itself. */
    final Relation table;

    /** Whether it was not yet there when the run began, or was resumed. */
    final boolean appeared;

    /** Whether all that its counters hold has happened since the last sample. */
    boolean createdSinceSample;

    boolean gone;
    /** Whether a table, or one of its indexes, has series of its own. It is then read in every sample. */
    boolean followed;
    /** When its row was read, and the one before. */
    Instant countedAt;

    Instant countedBefore;

    /** When it was first seen under its present name. */
    Instant calledSince;

    QueryRow row;
    private @Nullable QueryRow previous;

    /** From the catalog's page count until the files have been looked at. */
    long bytes;

    /** The part of a table's bytes that is in TOAST. */
    long toastBytes;

    /** Whether a table, with all that belongs to it, has series and is measured. Otherwise only its size counts. */
    boolean watched;

    /** The dead rows that resets of the statistics have taken out of the count since the last vacuum. */
    double uncountedRows;

    UnexplainedGrowth unexplained;

    private final long firstDeadRows;

    /** Its size when the run began; -1 until that is known. */
    long firstBytes = -1;

    @Nullable
    Instant sizedAt;

    boolean sizeIsStale = true;
    boolean locked;

    /** A table's live rows. */
    double rows;

    @Nullable
    CompactSize measurement;

    @Nullable
    Instant measuredAt;

    /** When measuring a table was last tried, whatever came of it. */
    @Nullable
    Instant triedAt;

    boolean changedSinceTried = true;

    /** What it stands at in the totals; null until that is known. */
    RelationRegistry.@Nullable Split counted;

    @SuppressWarnings("ConstructorLeaksThis")
    Relation(QueryRow row, Kind kind, @Nullable Relation table, long unexplainedBytes, boolean appeared, Instant now) {
        this.oid = row.whole("oid");
        this.kind = kind;
        this.row = row;
        this.appeared = appeared;
        calledSince = now;
        countedAt = now;
        countedBefore = now;
        this.table = requireNonNullElse(table, this);
        bytes = kind == Kind.TOAST ? 0 : row.whole("pages") * CompactSizeEstimator.PAGE_BYTES;
        rows = hasRows() ? serversRows() : 0;
        watched = isTable() && row.is("chosen");
        unexplained = new UnexplainedGrowth((double) unexplainedBytes);
        // A catalog is the whole database's, so its dead rows count even if they are from before the run.
        firstDeadRows = hasRows() && !appeared && !RelationNames.isCatalog(name()) ? row.whole("dead") : 0;
    }

    boolean isTable() {
        return kind == Kind.TABLE;
    }

    boolean hasRows() {
        return kind != Kind.INDEX;
    }

    boolean hasSize() {
        return kind != Kind.TOAST;
    }

    String name() {
        return kind == Kind.TOAST ? RelationNames.toastOf(row.text("name")) : row.text("name");
    }

    /** The part of the database that its bytes outside TOAST belong to. */
    RelationNames.Part part() {
        RelationNames.Part ofTable = Labelled.parse(RelationNames.Part.class, table.row.text("part"));
        return kind == Kind.INDEX && ofTable == RelationNames.Part.HEAP ? RelationNames.Part.INDEXES : ofTable;
    }

    Optional<QueryRow> previous() {
        return Optional.ofNullable(previous);
    }

    /** Takes the size of its files. */
    void resize(QueryRow size, Instant now) {
        long sized = size.whole("bytes");
        table.changedSinceTried |= sizedAt != null && bytes != sized;
        firstBytes = firstBytes < 0 ? sized : firstBytes;
        table.watched |= sized - firstBytes >= NOTABLE_BYTES;
        bytes = sized;
        toastBytes = size.whole("toast_bytes");
        long updates = table.rise("updated") - (isTable() ? 0 : table.rise("hot_updated"));
        unexplained.add(
                (double) bytes,
                table.rows,
                table.split().map(RelationRegistry.Split::liveBytes).orElse(0L).doubleValue(),
                (double) (table.rise("inserted") + updates),
                (double) Duration.between(requireNonNullElse(sizedAt, now), now).toSeconds());
        sizedAt = now;
        sizeIsStale = false;
    }

    /** Takes the next row, which was read some time after the last. */
    void update(QueryRow next, Instant now) {
        countedBefore = countedAt;
        countedAt = now;
        QueryRow last = row;
        previous = last;
        row = next;
        calledSince = last.text("name").equals(next.text("name")) ? calledSince : now;
        boolean rewritten = last.whole("file") != next.whole("file");
        boolean written = hasRows() && (wasReset() || WRITES.stream().anyMatch(column -> rise(column) > 0));
        if (hasRows()) {
            moveRows(last, countedBefore, now);
            countUncounted(last);
            table.watched |= next.is("chosen") || next.whole("dead") - firstDeadRows >= NOTABLE_ROWS;
        }
        if (rewritten) {
            table.triedAt = null;
            unexplained = new UnexplainedGrowth(0);
        }
        // A standby counts no writes, so everything on it may have changed.
        boolean uncounted = hasRows() && next.number("inserted") == null;
        changedSinceTried |= written || rewritten;
        sizeIsStale |= written || rewritten || uncounted || (hasRows() ? rise("tidied") > 0 : table.sizeIsStale);
    }

    /** Its storage parameters. None of their names or values holds a comma or an equals sign. */
    Map<String, String> options() {
        return Splitter.on(", ").omitEmptyStrings().withKeyValueSeparator('=').split(row.text("options"));
    }

    /** Its options in the last row, if this row has others. */
    Optional<String> formerOptions() {
        return previous().map(last -> last.text("options")).filter(former -> !former.equals(row.text("options")));
    }

    /** What a counter rose by since the last row; 0 across a reset, since what came before that is lost. */
    long rise(String column) {
        if (previous == null) {
            return createdSinceSample ? row.whole(column) : 0;
        }
        return wasReset() ? 0 : Math.max(0, row.whole(column) - previous.whole(column));
    }

    /**
     * The split of its size, if it has been measured. Since then, live data is taken to have followed the table's rows.
     */
    Optional<RelationRegistry.Split> split() {
        if (measurement == null || sizedAt == null || (measurement.rows() == 0 && table.rows > 0)) {
            return Optional.empty();
        }
        double growth = measurement.rows() == 0 ? 1 : table.rows / measurement.rows();
        long live = Math.min(bytes, Math.round(measurement.liveBytes() * growth));
        return Optional.of(new RelationRegistry.Split(live, bytes - live));
    }

    /** How much it deserves series of its own: by its bloat, and a little by its size. */
    double bloatScore() {
        double dead = (double) table.row.whole("dead") + table.uncountedRows;
        double deadShare = dead / Math.max(1, dead + table.rows);
        double bloatBytes = split().map(split -> (double) split.bloatBytes()).orElse(unexplained.bytes());
        return Math.max(bloatBytes, deadShare * (double) bytes) + (double) bytes / 100;
    }

    private boolean wasReset() {
        QueryRow last = previous;
        return last != null
                && Stream.concat(WRITES.stream(), Stream.of("tidied"))
                        .anyMatch(column -> row.whole(column) < last.whole(column));
    }

    /** Pruning removes what heap-only updates leave, so those are not waiting for a vacuum. */
    private void countUncounted(QueryRow last) {
        boolean reset = wasReset();
        long vacuums = reset ? row.whole("autovacuums") + row.whole("vacuums") : rise("autovacuums") + rise("vacuums");
        if (vacuums > 0 || last.whole("file") != row.whole("file")) {
            uncountedRows = 0;
        } else if (reset) {
            long died = last.whole("updated") - last.whole("hot_updated") + last.whole("deleted");
            uncountedRows += (double) Math.min(last.whole("dead"), died);
        }
    }

    private void moveRows(QueryRow last, Instant lastAt, Instant now) {
        if (measurement == null || measuredAt == null) {
            rows = serversRows();
            return;
        }
        // The server's count of live rows follows commits exactly, but a vacuum or analyze replaces it with an
        // estimate, and after a reset it starts from nothing and cannot go below that. Inserts less deletes, which
        // include those that were rolled back, stand in for it then.
        boolean truncated = last.whole("file") != row.whole("file");
        boolean countIsGood = !wasReset()
                && rise("tidied") == 0
                && (truncated || (row.whole("live") > 0 && (double) last.whole("live") >= rows / 2));
        double change =
                (double) (countIsGood ? row.whole("live") - last.whole("live") : rise("inserted") - rise("deleted"));
        // What came before the measurement is in it already.
        double after = measuredAt.isAfter(lastAt)
                ? (double) Duration.between(measuredAt, now).toMillis()
                        / (double) Math.max(1, Duration.between(lastAt, now).toMillis())
                : 1;
        rows = Math.max(0, rows + change * Math.max(0, after));
    }

    /** A crash or a reset zeroes the count of live rows until the next vacuum or analyze, but not the planner's. */
    private double serversRows() {
        return (double) (row.whole("live") + (row.whole("tidied") == 0 ? row.whole("planner_rows") : 0));
    }
}
