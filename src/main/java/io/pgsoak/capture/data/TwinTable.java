package io.pgsoak.capture.data;

import java.util.function.Predicate;
import java.util.Collection;
import java.util.Map;
import java.util.LinkedHashMap;
import io.pgsoak.capture.source.SourceTable;
import java.util.Comparator;
import io.pgsoak.capture.source.Observation;
import io.pgsoak.capture.source.TableProfile;
import java.util.stream.Stream;
import java.util.Optional;
import java.util.List;
import io.pgsoak.capture.source.ColumnProfile;
import java.time.Duration;
import static java.util.Objects.requireNonNull;

/** A table of the twin, with all its partitions. Its rows are numbered from 1, and those that the load adds count on. */
public final class TwinTable {
    /** A table this small is not scaled down. */
    private static final int SMALL = 100;

    private static final double MAX_AGE_SECONDS = Duration.ofDays(365).toSeconds();
    private static final int ROW_OVERHEAD = 28;
    private static final int GUESSED_WIDTH = 24;

    /** One that holds rows: the table itself, or a partition. The path leads from the table to it. */
    public record Leaf(List<SourceTable> path, TableProfile profile, Observation.Writes writes, Observation.Size size, long growthBytes) {
        public SourceTable table() {
            return path.get(path.size() - 1);
        }
    }

    private final SourceTable source;
    private final List<Leaf> leaves;
    private final Observation.Writes writes;
    private final Map<String, TwinColumn> columns = new LinkedHashMap<>();
    private final String label;
    private final double scale;
    private final Observation seen;
    private long rows;
    private boolean replacesRows;

    /** Takes a name for it that needs no quotes, and that no other has. */
    TwinTable(SourceTable source, List<Leaf> leaves, String label, Observation seen, double scale) {
        this.source = source;
        this.leaves = leaves;
        this.label = label;
        this.scale = scale;
        this.seen = seen;
        writes = leaves.stream().map(Leaf::writes).reduce(Observation.Writes::plus).orElse(Observation.Writes.NONE);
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

    public List<Leaf> leaves() {
        return leaves;
    }

    /** The source's, during the capture. */
    public Observation.Writes writes() {
        return writes;
    }

    public double sourceRows() {
        return leaves.stream().mapToDouble(leaf -> leaf.profile.rows()).sum();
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
        return Stream.concat(source.indexes().stream(), busiest().stream().filter(leaf -> source.isPartitioned()).flatMap(leaf -> leaf.table().indexes().stream())).toList();
    }

    /** Likewise. */
    public List<SourceTable.ForeignKey> foreignKeys() {
        return Stream.concat(source.foreignKeys().stream(), busiest().stream().flatMap(leaf -> leaf.table().foreignKeys().stream())).distinct().toList();
    }

    public Optional<Leaf> busiest() {
        return leaves.stream().max(Comparator.comparingLong((Leaf leaf) -> leaf.writes.rows()).thenComparingDouble(leaf -> leaf.profile.rows()));
    }

    /** Whether the load adds rows with new numbers. */
    public boolean gainsRows() {
        return writes.inserted() > 0 && !replacesRows;
    }

    public boolean losesRows() {
        return writes.deleted() > 0 && !replacesRows;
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
        return source.columns().stream().anyMatch(column -> isGuessed(column, known()));
    }

    /** Shares what is left of a row among the columns of unknown width. Takes the bytes of a row; 0 to go by the table's size. */
    public void guessWidths(double rowBytes) {
        Map<String, ColumnProfile> known = known();
        double bytes = rowBytes > 0 || sourceRows() < SMALL
                ? rowBytes
                : leaves.stream().mapToDouble(leaf -> leaf.size.heapBytes() + leaf.size.toastBytes()).sum() / (sourceRows() + writes.dead());
        double fixed = source.columns().stream().filter(column -> !isGuessed(column, known))
                .mapToDouble(column -> Math.max(column.length(), known.getOrDefault(column.name(), ColumnProfile.UNKNOWN).width())).sum();
        // Where some must have a value, the others mostly have none.
        boolean someRequired = source.columns().stream().anyMatch(column -> isGuessed(column, known) && column.required());
        Predicate<SourceTable.Column> empty = column -> someRequired && !column.required() && column.defaultValue().isEmpty() && sourceRows() < SMALL;
        long unknown = source.columns().stream().filter(column -> isGuessed(column, known) && !empty.test(column)).count();
        int width = bytes == 0 ? GUESSED_WIDTH : (int) Math.max(4, (bytes - ROW_OVERHEAD - fixed) / (double) Math.max(1, unknown));
        double age = writes.inserted() > 0 ? Math.min(MAX_AGE_SECONDS, Math.max(1, rows) * seen.seconds() / (double) writes.inserted()) : MAX_AGE_SECONDS;
        for (SourceTable.Column column : source.columns()) {
            ColumnProfile profile = known.getOrDefault(column.name(), isGuessed(column, known) && empty.test(column) ? ColumnProfile.EMPTY : ColumnProfile.UNKNOWN);
            columns.put(column.name(), new TwinColumn(column, ColumnRules.of(source, column),
                    isGuessed(column, known) && !empty.test(column) ? profile.withWidth(width) : profile.widths().isEmpty() ? profile.withWidth(GUESSED_WIDTH) : profile,
                    Math.floorMod((label + column.name()).hashCode(), 997), new TwinColumn.Timing(seen.end(), age)));
        }
    }

    private Map<String, ColumnProfile> known() {
        return leaves.stream().map(Leaf::profile)
                .max(Comparator.comparingLong(TableProfile::seen).thenComparingInt(profile -> profile.columns().size()))
                .map(TableProfile::columns).orElse(Map.of());
    }

    private static boolean isGuessed(SourceTable.Column column, Map<String, ColumnProfile> known) {
        return column.hasVariableWidth() && !column.isNumber() && !column.generated() && !known.containsKey(column.name());
    }
}
