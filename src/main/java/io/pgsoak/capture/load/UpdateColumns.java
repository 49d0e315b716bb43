package io.pgsoak.capture.load;

import com.google.common.collect.Maps;
import io.pgsoak.capture.data.RowValues;
import io.pgsoak.capture.data.TwinColumn;
import io.pgsoak.capture.data.TwinTable;
import io.pgsoak.capture.source.Observation;
import io.pgsoak.capture.sql.Tokens;
import io.pgsoak.capture.sql.WriteClause;
import io.pgsoak.postgres.Sql;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a table's updates set. A statement may name a column without changing it, as an ORM's does, so indexed columns change only
 * as often as it takes to give the source's HOT share. {@code :v} is a random number.
 */
final class UpdateColumns {
    private static final String FRESH = ":v::bigint";
    private static final double CHUNK_BYTES = 1996;
    /** With this many values, a new one is rarely the old one. */
    private static final int MANY_VALUES = 20;

    private final TwinTable table;
    private final RowValues values;
    private final Set<String> indexed = new HashSet<>();
    /** How often a statement changes the indexed columns that it gives plain values. */
    private final double changing;
    /** How often one that names none must change one all the same. */
    private final double forcing;

    UpdateColumns(TwinTable table, RowValues values, List<TwinStep> updates) {
        this.table = table;
        this.values = values;
        table.indexes()
                .forEach(index -> Tokens.of(index.definition()).names().stream()
                        .filter(table::has)
                        .forEach(indexed::add));
        table.columns().stream()
                .filter(column -> column.source().generated()
                        && indexed.contains(column.source().name())
                        && !column.rules().closed())
                .toList()
                .forEach(column -> Tokens.of(column.source().defaultValue()).names().stream()
                        .filter(table::has)
                        .forEach(indexed::add));
        Observation.Writes writes = table.writes();
        double stayed = (double) (writes.updated() - Math.max(0, writes.moved()));
        double wanted = stayed < 1 ? 1 : 1 - (double) writes.hotUpdated() / stayed;
        double[] rows = new double[3];
        for (TwinStep step : updates) {
            Collection<WriteClause.Assignment> named = Maps.filterKeys(
                            ((TwinStep.Write) step.action()).clause().columns(),
                            column ->
                                    indexed.contains(column) && values.mayChange(table.column(column), step.rows() > 1))
                    .values();
            rows[named.isEmpty() ? 2 : named.stream().allMatch(WriteClause.Assignment.VALUE::equals) ? 1 : 0] +=
                    step.calls() * step.rows();
        }
        double needed = wanted * (rows[0] + rows[1] + rows[2]) - rows[0];
        changing = share(needed, rows[1]);
        // Before version 16, an update that found no room in its page cannot be told from one that changed an index.
        boolean sure = writes.moved() >= 0
                || wanted > 0.9
                || updates.stream()
                        .allMatch(step -> ((TwinStep.Write) step.action())
                                .clause()
                                .columns()
                                .isEmpty());
        forcing = sure ? share(needed - rows[1], rows[2]) : 0;
    }

    private static double share(double part, double all) {
        return all == 0 || part < 0.02 * all ? 0 : part > 0.95 * all ? 1 : part / all;
    }

    String set(WriteClause clause, boolean several) {
        Map<TwinColumn, WriteClause.Assignment> named = new LinkedHashMap<>();
        Maps.filterKeys(clause.columns(), table::has)
                .forEach((name, assignment) -> named.put(table.column(name), assignment));
        List<TwinColumn> changeable = table.columns().stream()
                .filter(column -> values.mayChange(column, several))
                .sorted(Comparator.comparing(
                                (TwinColumn column) -> !column.source().required())
                        .thenComparing(column -> !column.source().isTime())
                        .thenComparingDouble(column -> column.profile().width()))
                .toList();
        Map<TwinColumn, String> set = new LinkedHashMap<>();
        // One that names every column saves a whole object, in which little has changed.
        boolean savesAll = named.size() > 3 && named.keySet().containsAll(changeable);
        Optional<TwinColumn> narrow =
                changeable.stream().filter(column -> !isIndexed(column)).findFirst();
        named.forEach((column, assignment) -> {
            boolean changes = changeable.contains(column)
                    && (!savesAll
                            || isIndexed(column)
                            || narrow.equals(Optional.of(column))
                            || column.toastedBytes() > 0);
            if (!column.source().generated() && !column.source().identity()) {
                set.put(
                        column,
                        sometimes(
                                column,
                                assignment,
                                !changes
                                        ? 0
                                        : isIndexed(column) && assignment == WriteClause.Assignment.VALUE
                                                ? changing
                                                : 1));
            }
        });
        if (named.isEmpty()) {
            narrow.ifPresent(column -> set.put(column, sometimes(column, WriteClause.Assignment.VALUE, 1)));
            changeable.stream()
                    .filter(column -> column.toastedBytes() > 0 && !isIndexed(column))
                    .forEach(column ->
                            set.put(column, sometimes(column, WriteClause.Assignment.VALUE, toastRewrites())));
        }
        if (forcing > 0
                && named.keySet().stream().noneMatch(column -> isIndexed(column) && changeable.contains(column))) {
            changeable.stream()
                    .filter(this::isIndexed)
                    .findFirst()
                    .ifPresent(column -> set.put(column, sometimes(column, WriteClause.Assignment.VALUE, forcing)));
        }
        if (set.isEmpty()) {
            table.columns().stream()
                    .filter(column ->
                            !column.source().generated() && !column.source().identity())
                    .findFirst()
                    .ifPresent(column -> set.put(column, column.quoted()));
        }
        return set.entrySet().stream()
                .map(column -> column.getKey().quoted() + " = " + column.getValue())
                .collect(Collectors.joining(",\n    "));
    }

    /** The share of the updates that wrote to TOAST. */
    private double toastRewrites() {
        double chunks = table.columns().stream()
                .mapToDouble(column -> Math.ceil(column.toastedBytes() / CHUNK_BYTES))
                .sum();
        return share(
                (double) table.writes().chunks() / chunks
                        - (double) table.writes().inserted(),
                (double) table.writes().updated());
    }

    private boolean isIndexed(TwinColumn column) {
        return indexed.contains(column.source().name());
    }

    private String sometimes(TwinColumn column, WriteClause.Assignment assignment, double share) {
        return share == 0
                ? column.quoted()
                : share == 1
                        ? changed(column, assignment)
                        : "CASE WHEN " + FRESH + " % 1000 < " + Math.round(1000 * share) + " THEN "
                                + changed(column, assignment) + " ELSE " + column.quoted() + " END";
    }

    private String changed(TwinColumn column, WriteClause.Assignment assignment) {
        String name = column.quoted();
        boolean free = table.foreignKeys().stream()
                        .noneMatch(key -> key.columns().contains(column.source().name()))
                && table.indexes().stream()
                        .noneMatch(index -> index.isUnique()
                                && !index.partial()
                                && index.columns().contains(column.source().name()));
        if (free
                && assignment == WriteClause.Assignment.COUNTER
                && column.source().isNumber()
                && column.capacity() > 2e9) {
            return name + " + 1";
        } else if (column.profile().nullShare() > 0.9999
                && !isIndexed(column)
                && assignment != WriteClause.Assignment.NOW
                && table.sourceRows() > 100) {
            return column.source().cast("NULL");
        }
        double distinct =
                column.rules().closed() ? column.capacity() : column.profile().distinct();
        if (free
                && isIndexed(column)
                && distinct > 0
                && distinct < MANY_VALUES
                && !column.source().isTime()
                && !column.source().base().startsWith("json")) {
            List<String> labels = column.rules().labels().stream()
                    .sorted(Comparator.comparingDouble(
                            label -> -column.profile().labelShares().getOrDefault(label, 0.0)))
                    .map(label -> column.source().cast(Sql.literal(label)))
                    .toList();
            List<String> two = Stream.concat(
                            labels.stream(), Stream.of(column.value("1", 2, true), column.value("2", 2, true)))
                    .toList();
            return "CASE WHEN " + name + " = " + two.get(0) + " THEN " + two.get(1) + " ELSE " + two.get(0) + " END";
        }
        return values.fresh(column, FRESH);
    }
}
