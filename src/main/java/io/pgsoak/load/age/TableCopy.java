package io.pgsoak.load.age;

import static java.util.Objects.requireNonNull;

import io.pgsoak.load.age.TableShape.Column;
import io.pgsoak.load.age.TableShape.Index;
import io.pgsoak.load.age.TableShape.Reference;
import io.pgsoak.postgres.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** Grows one table by copies of the rows that the replay added to it, the <i>models</i>, with new keys and earlier times. */
final class TableCopy {
    private static final Set<String> TIMES = Set.of("timestamp", "timestamptz", "date");
    /** From this share on, a column counts as all different, or as rising. */
    private static final double MOSTLY = 0.9;

    /** So many of a sequence's numbers in a row may have gone to other tables, or been rolled back. */
    private static final double IN_STEP = 8;

    private static final int BTREE_FILLFACTOR = 90;
    private static final int MIN_FILLFACTOR = 10;

    /** A column's values among the models. The last three are those of numbers. */
    private record Spread(long distinct, BigDecimal least, BigDecimal most, double rise) {}

    private final Handle handle;
    private final TableShape shape;
    private final String models;
    private final double copies;
    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final Map<String, Spread> spreads = new HashMap<>();
    private final Map<String, NewValue> newValues = new HashMap<>();
    /** The OIDs of the sequences that columns follow. */
    private final Map<String, List<Long>> sequences = new HashMap<>();

    private long modelCount;
    private long added;

    /** Takes how often the models are to be copied. */
    TableCopy(Handle handle, TableShape shape, double copies) {
        this.handle = handle;
        this.shape = shape;
        this.copies = copies;
        models = "pg_temp.pgsoak_models_" + shape.table().oid();
        shape.columns().forEach(column -> columns.put(column.name(), column));
    }

    /**
     * Sets aside so many of the rows that were written between two points, and decides what becomes of each column.
     *
     * @param parents the tables that are copied before this one, by their OIDs
     */
    void prepare(long rows, Census from, Census to, Map<Long, TableCopy> parents) {
        String recent = shape.rows() + " t WHERE " + writtenSince(from);
        for (Column column : shape.columns()) {
            if (NewValue.NUMBERS.contains(column.base()) && !isReference(column.name())) {
                List<Long> found = sequencesOf(column, from, to);
                if (!found.isEmpty()) {
                    long first = requireNonNull(from.sequences().get(found.get(0)));
                    sequences.put(column.name(), found);
                    newValues.put(
                            column.name(),
                            NewValue.following(requireNonNull(to.sequences().get(found.get(0))) - first));
                    recent += " AND t." + column.sql() + " > " + first;
                }
            }
        }
        String order = sequences.keySet().stream()
                .findFirst()
                .map(name -> "t." + Sql.identifier(name))
                .orElse("age(t.xmin) DESC, t.ctid");
        String names = names();
        handle.execute("CREATE TEMPORARY TABLE " + models + " AS SELECT row_number() OVER () AS pgsoak_place, " + names
                + " FROM (SELECT " + names + ", row_number() OVER (ORDER BY " + order
                + ") AS pgsoak_row, count(*) OVER () AS pgsoak_rows FROM " + recent
                + " ORDER BY pgsoak_row) written WHERE pgsoak_row * "
                + rows + " / pgsoak_rows != (pgsoak_row - 1) * " + rows + " / pgsoak_rows");
        modelCount = Sql.number(handle, "SELECT count(*) FROM " + models);
        if (modelCount > 0) {
            chooseValues(parents);
        }
    }

    /**
     * Writes the copies after one, up to another.
     *
     * @param seconds over which the times of all copies are spread into the past
     */
    void copy(long after, long last, double seconds) {
        String position = "((pgsoak_copy - 1) * " + modelCount + " + pgsoak_place)";
        double total = Math.max(1, copies * (double) modelCount);
        // Without a span, a microsecond still keeps the copies apart.
        String earlier = seconds > 0
                ? "make_interval(secs => " + seconds + " * (1 - " + position + " / " + total + "::float8))"
                : "pgsoak_copy * interval '1 microsecond'";
        Map<String, String> values = new LinkedHashMap<>();
        for (Column column : shape.columns()) {
            String value = "m." + column.sql();
            boolean moves = TIMES.contains(column.base())
                    && (seconds > 0 || !column.base().equals("date"));
            values.put(
                    column.name(),
                    moves
                            ? value + " - " + earlier
                            : newValues
                                    .getOrDefault(column.name(), same -> same)
                                    .of(value));
        }
        String lookups = lookUpParents(values);
        boolean mayConflict = shape.indexes().stream()
                .anyMatch(index -> index.unique() && index.columns().stream().noneMatch(sequences::containsKey));
        added += shape.write(
                handle,
                List.of("INSERT INTO " + shape.table().sql() + " (" + names() + ") OVERRIDING SYSTEM VALUE SELECT "
                        + String.join(", ", values.values()) + " FROM (SELECT generate_series(" + (after + 1)
                        + "::bigint, " + last + ") AS pgsoak_copy) copies"
                        + " CROSS JOIN LATERAL (SELECT * FROM " + models + " WHERE (pgsoak_copy - 1) * " + modelCount
                        + " + pgsoak_place <= " + Math.round(total) + " OFFSET 0) m" + lookups
                        + (mayConflict ? " ON CONFLICT DO NOTHING" : "")));
    }

    /** Moves the sequences past the copies, and mends the indexes by time. Takes the points between which the models were written. */
    void finish(Census from, Census to) {
        sequences.forEach((name, found) -> found.forEach(sequence -> handle.execute(
                "SELECT setval(CAST(? AS oid), greatest(pg_sequence_last_value(CAST(? AS oid)), max("
                        + Sql.identifier(name) + "))::bigint) FROM " + shape.rows(),
                sequence,
                sequence)));
        for (Index index : shape.indexes()) {
            if (added > 0 && index.btree() && index.columns().stream().limit(1).anyMatch(this::isTime)) {
                double last = to.indexBytes().getOrDefault(index.oid(), 0L);
                rebuild(
                        index,
                        last + copies * (last - (double) from.indexBytes().getOrDefault(index.oid(), 0L)));
            }
        }
        handle.execute("DROP TABLE IF EXISTS " + models);
    }

    TableShape shape() {
        return shape;
    }

    long modelCount() {
        return modelCount;
    }

    long added() {
        return added;
    }

    /** Earlier times split an index's pages in half, where the load fills them in order and may then empty them. So it gets the size that it was growing to. */
    private void rebuild(Index index, double bytes) {
        String reindex = "REINDEX INDEX " + index.sql();
        handle.execute(reindex);
        int usual = index.fillfactor() == 0 ? BTREE_FILLFACTOR : index.fillfactor();
        double share = (double) Sql.number(handle, "SELECT pg_relation_size(CAST(? AS oid))", index.oid()) / bytes;
        if (bytes > 0 && share < MOSTLY) {
            String alter = "ALTER INDEX " + index.sql();
            handle.useTransaction(transaction -> List.of(
                            alter + " SET (fillfactor = " + Math.max(MIN_FILLFACTOR, Math.round(usual * share)) + ")",
                            reindex,
                            alter
                                    + (index.fillfactor() == 0
                                            ? " RESET (fillfactor)"
                                            : " SET (fillfactor = " + usual + ")"))
                    .forEach(transaction::execute));
        }
    }

    /** The catalog's, or else all that a script may draw a key from: they are no column's identity, and end where the key does. */
    private List<Long> sequencesOf(Column column, Census from, Census to) {
        List<Long> moved = to.sequences().keySet().stream()
                .filter(oid -> from.sequences().getOrDefault(oid, Long.MAX_VALUE)
                        < requireNonNull(to.sequences().get(oid)))
                .toList();
        if (moved.contains(column.sequence())) {
            return List.of(column.sequence());
        }
        if (moved.isEmpty()
                || shape.indexes().stream()
                        .noneMatch(index -> index.unique() && index.columns().contains(column.name()))) {
            return List.of();
        }
        double[] ends = handle.select("SELECT coalesce(min(" + column.sql() + ") FILTER (WHERE " + writtenSince(from)
                        + "), 0)::float8, coalesce(max(" + column.sql() + "), 0)::float8 FROM " + shape.rows() + " t")
                .map((row, context) -> new double[] {row.getDouble(1), row.getDouble(2)})
                .one();
        // The newest rows of a table that loses some may be gone.
        double missing = wasRewritten(from, to) ? 1 - MOSTLY : 0;
        return moved.stream()
                .filter(oid -> {
                    double first = requireNonNull(from.sequences().get(oid));
                    double last = requireNonNull(to.sequences().get(oid));
                    // A counter of the user's own may go at about the pace of some sequence, but does not keep step
                    // with it.
                    boolean begins = (ends[0] > first && ends[0] <= first + IN_STEP) || wasRewritten(from, to);
                    return begins && ends[1] <= last && ends[1] >= last - Math.max(IN_STEP, missing * (last - first));
                })
                .filter(oid -> !Sql.isTrue(
                        handle,
                        "SELECT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = CAST(? AS oid) AND deptype = 'i')",
                        oid))
                .sorted()
                .toList();
    }

    private static String writtenSince(Census from) {
        return "age(t.xmin) <= age('" + (from.nextXid() & 0xFFFF_FFFFL) + "'::xid)";
    }

    /** Whether the rows that were written between two points may be older ones, or not all of the new ones. */
    private boolean wasRewritten(Census from, Census to) {
        Census.Counts counts = to.since(from).getOrDefault(shape.table(), Census.Counts.NONE);
        return counts.updates() + counts.deletes() > 0;
    }

    private void chooseValues(Map<Long, TableCopy> parents) {
        for (Reference reference : shape.references()) {
            TableCopy parent = reference.parent().equals(shape.table())
                    ? this
                    : parents.get(reference.parent().oid());
            for (int i = 0; parent != null && i < reference.columns().size(); i++) {
                NewValue inherited = parent.newValues.get(reference.keys().get(i));
                if (inherited != null) {
                    newValues.putIfAbsent(reference.columns().get(i), inherited);
                }
            }
        }
        for (Index index : shape.indexes()) {
            List<Column> renewable = index.columns().stream()
                    .filter(columns::containsKey)
                    .map(name -> requireNonNull(columns.get(name)))
                    .filter(column -> !column.listed())
                    .filter(column -> NewValue.NUMBERS.contains(column.base())
                            || NewValue.scattered(column.base()).isPresent())
                    .toList();
            if (index.columns().stream().noneMatch(name -> newValues.containsKey(name) || isTime(name))) {
                // A B-tree stores equal keys once, so an index that need not be unique still needs values that differ.
                renewable.stream()
                        .max(Comparator.comparingLong(column -> spread(column).distinct))
                        .filter(column -> index.unique()
                                || (!isReference(column.name())
                                        && (double) spread(column).distinct > MOSTLY * (double) modelCount))
                        .ifPresent(column -> newValues.put(column.name(), renewal(column, index.unique())));
            }
        }
    }

    private NewValue renewal(Column column, boolean unique) {
        Spread spread = spread(column);
        return NewValue.scattered(column.base())
                .orElseGet(() -> unique && spread.rise > MOSTLY && !isReference(column.name())
                        ? NewValue.below(
                                handle.select("SELECT min(" + column.sql() + ") FROM " + shape.rows())
                                        .mapTo(BigDecimal.class)
                                        .one(),
                                spread.least,
                                spread.most,
                                (long) Math.ceil(copies))
                        : NewValue.within(spread.least, spread.most));
    }

    private Spread spread(Column column) {
        String number = NewValue.NUMBERS.contains(column.base()) ? column.sql() : "0";
        return spreads.computeIfAbsent(
                column.name(),
                name -> handle.select("SELECT count(DISTINCT " + column.sql()
                                + "), coalesce(min(" + number + "), 0), coalesce(max(" + number
                                + "), 0), coalesce(corr("
                                + number + ", pgsoak_place), 0) FROM " + models)
                        .map((row, context) -> new Spread(
                                row.getLong(1), row.getBigDecimal(2), row.getBigDecimal(3), row.getDouble(4)))
                        .one());
    }

    /** A foreign key that changes takes the parent's first key from its new value on, and stays as it is if there is none. */
    private String lookUpParents(Map<String, String> values) {
        StringBuilder joins = new StringBuilder();
        List<String> settled = new ArrayList<>();
        for (Reference reference : shape.references()) {
            if (reference.columns().stream().noneMatch(name -> newValues.containsKey(name) || isTime(name))
                    || !columns.keySet().containsAll(reference.columns())
                    || settled.containsAll(reference.columns())) {
                continue;
            }
            String alias = "parent_" + joins.length();
            String keys = reference.keys().stream()
                    .map(key -> "p." + Sql.identifier(key))
                    .collect(Collectors.joining(", "));
            List<String> wanted = new ArrayList<>();
            for (int i = 0; i < reference.columns().size(); i++) {
                Column column = requireNonNull(columns.get(reference.columns().get(i)));
                wanted.add("CAST(" + values.get(column.name()) + " AS " + column.type() + ")");
                if (!settled.contains(column.name())) {
                    values.put(
                            column.name(),
                            "coalesce(" + alias + "."
                                    + Sql.identifier(reference.keys().get(i)) + ", m." + column.sql() + ")");
                }
            }
            settled.addAll(reference.columns());
            joins.append(" LEFT JOIN LATERAL (SELECT " + keys + " FROM "
                    + reference.parent().sql() + " p WHERE (" + keys + ") >= (" + String.join(", ", wanted)
                    + ") ORDER BY " + keys + " LIMIT 1) " + alias + " ON true");
        }
        return joins.toString();
    }

    private boolean isReference(String column) {
        return shape.references().stream()
                .anyMatch(reference -> reference.columns().contains(column));
    }

    private boolean isTime(String name) {
        Column column = columns.get(name);
        return column != null && TIMES.contains(column.base());
    }

    private String names() {
        return shape.columns().stream().map(Column::sql).collect(Collectors.joining(", "));
    }
}
