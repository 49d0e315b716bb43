package io.pgsoak.capture.data;

import static java.util.Objects.requireNonNull;

import io.pgsoak.capture.source.ColumnProfile;
import io.pgsoak.capture.source.Observation;
import io.pgsoak.capture.source.SourceTable;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A table of the twin, with all its partitions. Its rows are numbered from 1, and those that the load adds count on. */
public final class TwinTable {
    /** A table this small is not scaled down. */
    private static final int SMALL = 100;

    private static final double MAX_AGE_SECONDS = Duration.ofDays(365).toSeconds();

    private final SourceTable source;
    private final List<TwinLeaf> leaves;
    private final Observation.Writes writes;
    private final Map<String, TwinColumn> columns = new LinkedHashMap<>();
    private final String label;
    private final double scale;
    private final Observation seen;
    private long rows;
    private boolean replacesRows;
    private boolean truncated;

    /** Takes a name for it that needs no quotes, and that no other has. */
    TwinTable(SourceTable source, List<TwinLeaf> leaves, String label, Observation seen, double scale) {
        this.source = source;
        this.leaves = leaves;
        this.label = label;
        this.scale = scale;
        this.seen = seen;
        writes = leaves.stream()
                .map(TwinLeaf::writes)
                .reduce(Observation.Writes::plus)
                .orElse(Observation.Writes.NONE);
        rows = Math.round(Math.max(sourceRows() * scale, Math.min(sourceRows(), SMALL)));
        guessWidths(0);
    }

    public SourceTable source() {
        return source;
    }

    public String name() {
        return source.name();
    }

    public String label() {
        return label;
    }

    public List<TwinLeaf> leaves() {
        return leaves;
    }

    /** The source's, during the capture. */
    public Observation.Writes writes() {
        return writes;
    }

    public double sourceRows() {
        return leaves.stream().mapToDouble(leaf -> leaf.profile().rows()).sum();
    }

    /** How many the twin begins with. */
    public long rows() {
        return rows;
    }

    double scale() {
        return scale;
    }

    public Collection<TwinColumn> columns() {
        return columns.values();
    }

    public TwinColumn column(String name) {
        return requireNonNull(columns.get(name), name);
    }

    public boolean has(String column) {
        return columns.containsKey(column);
    }

    /** Its own, and those that only its partitions have. */
    public List<SourceTable.Index> indexes() {
        return Stream.concat(
                        source.indexes().stream(),
                        busiest().stream()
                                .filter(leaf -> source.isPartitioned())
                                .flatMap(leaf -> leaf.table().indexes().stream()))
                .toList();
    }

    /** Likewise. */
    public List<SourceTable.ForeignKey> foreignKeys() {
        return Stream.concat(
                        source.foreignKeys().stream(),
                        busiest().stream().flatMap(leaf -> leaf.table().foreignKeys().stream()))
                .distinct()
                .toList();
    }

    public Optional<TwinLeaf> busiest() {
        return leaves.stream()
                .max(Comparator.comparingLong((TwinLeaf leaf) -> leaf.writes().rows())
                        .thenComparingDouble(leaf -> leaf.profile().rows()));
    }

    /** Whether the load adds rows with new numbers. */
    public boolean gainsRows() {
        return writes.inserted() > 0 && !replacesRows;
    }

    public boolean losesRows() {
        return truncated || (writes.deleted() > 0 && !replacesRows);
    }

    public void markTruncated() {
        truncated = true;
    }

    /** Whether the load inserts a row only in the place of the one that it has just deleted. */
    public boolean replacesRows() {
        return replacesRows;
    }

    public void markReplacesRows() {
        replacesRows = true;
    }

    public void limitRows(double least, double most) {
        rows = Math.round(Math.max(least, Math.min(most, (double) rows)));
    }

    /** Whether nothing told how wide some of its values are. */
    public boolean hasGuessedWidths() {
        return !new WidthGuess(this).unknown().isEmpty();
    }

    /** Takes the bytes of a row; 0 to go by the table's size. */
    public void guessWidths(double rowBytes) {
        Map<String, ColumnProfile> profiles = new WidthGuess(this).profiles(rowBytes);
        double age = writes.inserted() > 0
                ? Math.min(MAX_AGE_SECONDS, Math.max(1, rows) * seen.seconds() / (double) writes.inserted())
                : MAX_AGE_SECONDS;
        for (SourceTable.Column column : source.columns()) {
            columns.put(
                    column.name(),
                    new TwinColumn(
                            column,
                            ColumnRules.of(source, column),
                            requireNonNull(profiles.get(column.name())),
                            Math.floorMod((label + column.name()).hashCode(), 997),
                            new TwinColumn.Timing(seen.end(), age)));
        }
    }
}
