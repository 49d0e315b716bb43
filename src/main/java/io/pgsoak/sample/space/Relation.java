package io.pgsoak.sample.space;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import io.pgsoak.analysis.Packing;
import io.pgsoak.model.Metric;
import io.pgsoak.sample.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is remembered of a table or an index, by its OID, which outlasts a rename. Guarded by the {@link Inventory}. */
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

    final long oid;

    /** An index's table, or a table itself. */
    final Relation table;

    Row row;
    private @Nullable Row previous;

    /** From the catalog's page count until the files have been looked at. */
    long bytes;

    @Nullable
    Instant sizedAt;

    boolean sizeIsStale = true;
    boolean locked;

    /** A table's live rows. */
    double rows;

    @Nullable
    Measurement measurement;

    @Nullable
    Instant measuredAt;

    /** When measuring a table was last tried, whatever came of it. */
    @Nullable
    Instant triedAt;

    boolean changedSinceTried = true;

    /** What it stands at in the totals; null until that is known. */
    Inventory.@Nullable Split counted;

    @SuppressWarnings("ConstructorLeaksThis")
    Relation(Row row, @Nullable Relation table) {
        this.oid = row.whole("oid");
        this.row = row;
        this.table = requireNonNullElse(table, this);
        bytes = row.whole("pages") * Packing.PAGE_BYTES;
        rows = table == null ? serversRows() : 0;
    }

    boolean isTable() {
        return table == this;
    }

    String name() {
        return row.text("name");
    }

    String kind() {
        return isTable() ? "table" : "index";
    }

    /** Takes the next row, which was read some time after the last. */
    void update(Row next, Instant lastAt, Instant now) {
        Row last = row;
        previous = last;
        row = next;
        boolean rewritten = last.whole("file") != next.whole("file");
        boolean written = isTable() && (wasReset() || WRITES.stream().anyMatch(column -> rise(column) > 0));
        if (isTable()) {
            moveRows(last, lastAt, now);
        }
        if (rewritten) {
            table.triedAt = null;
        }
        // A standby counts no writes, so everything on it may have changed.
        boolean uncounted = isTable() && next.number("inserted") == null;
        changedSinceTried |= written || rewritten;
        sizeIsStale |= written || rewritten || uncounted || (isTable() ? rise("tidied") > 0 : table.sizeIsStale);
    }

    /** A table's storage parameters. None of their names or values holds a comma or an equals sign. */
    Map<String, String> options() {
        return Splitter.on(", ").omitEmptyStrings().withKeyValueSeparator('=').split(row.text("options"));
    }

    /** A table's options in the last row, if this row has others. */
    Optional<String> formerOptions() {
        return Optional.ofNullable(previous)
                .map(last -> last.text("options"))
                .filter(former -> !former.equals(row.text("options")));
    }

    /** What a counter rose by since the last row; 0 across a reset, since what came before that is lost. */
    long rise(String column) {
        return previous == null || wasReset() ? 0 : Math.max(0, row.whole(column) - previous.whole(column));
    }

    /**
     * The split of its size, if it has been measured. Since then, live data is taken to have followed the table's rows.
     */
    Optional<Inventory.Split> split() {
        if (measurement == null || sizedAt == null || (measurement.rows() == 0 && table.rows > 0)) {
            return Optional.empty();
        }
        double growth = measurement.rows() == 0 ? 1 : table.rows / measurement.rows();
        long live = Math.min(bytes, Math.round(measurement.liveBytes() * growth));
        return Optional.of(new Inventory.Split(live, bytes - live));
    }

    /** How much it deserves series of its own: by what it wastes, and a little by its size. */
    double badness() {
        double dead = (double) table.row.whole("dead");
        double deadShare = dead / Math.max(1, dead + table.rows);
        return Math.max(split().map(Inventory.Split::bloatBytes).orElse(0L), deadShare * (double) bytes)
                + (double) bytes / 100;
    }

    private boolean wasReset() {
        Row last = previous;
        return last != null
                && Stream.concat(WRITES.stream(), Stream.of("tidied"))
                        .anyMatch(column -> row.whole(column) < last.whole(column));
    }

    private void moveRows(Row last, Instant lastAt, Instant now) {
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
