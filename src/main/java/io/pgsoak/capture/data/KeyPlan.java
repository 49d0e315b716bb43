package io.pgsoak.capture.data;

import io.pgsoak.capture.source.SourceTable;
import io.pgsoak.capture.sql.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * How a table's unique keys are kept. The row's number either goes whole into one column, or is split between a parent and a
 * place among that parent's children.
 */
final class KeyPlan {
    private static final int PLACES = 9973;

    /** Columns whose id is the row's number. */
    final Set<String> numbered = new HashSet<>();
    /** Other columns' ids, by the row's number. */
    final Map<String, UnaryOperator<String>> ids = new HashMap<>();
    /** The numbers of the rows that foreign keys refer to, likewise. */
    final Map<TwinTables.Reference, UnaryOperator<String>> parents = new HashMap<>();
    /** Columns that are in a key, or in its predicate, which no numbered column keeps. */
    final Set<String> tied = new HashSet<>();
    /** Whether rows that the load adds can conflict. */
    boolean mayConflict;

    private final TwinTable table;
    private final List<TwinTables.Reference> references;
    private final PartitionLayout layout;
    private final List<Set<String>> kept = new ArrayList<>();

    /** Takes the columns that several foreign keys share, whose values are not its to choose. */
    KeyPlan(TwinTable table, List<TwinTables.Reference> references, PartitionLayout layout, Set<String> shared) {
        this.table = table;
        this.references = references;
        this.layout = layout;
        table.indexes().stream()
                .filter(SourceTable.Index::isUnique)
                .sorted(Comparator.comparing(SourceTable.Index::partial))
                .forEach(index -> {
                    Set<String> key = new LinkedHashSet<>(index.columns());
                    Tokens.of(index.expressions()).names().stream()
                            .filter(table::has)
                            .forEach(key::add);
                    if (kept.stream().noneMatch(key::containsAll)) {
                        keep(key, index.partial(), !Collections.disjoint(key, shared));
                    }
                    if (Collections.disjoint(key, numbered)) {
                        tied.addAll(Tokens.of(index.definition()).names());
                    }
                });
    }

    /** The parent of the row n, where children are added with their parents. */
    static UnaryOperator<String> ascending(TwinTables.Reference reference) {
        long children = Math.max(1, reference.child().rows());
        long parents = reference.parent().rows();
        String old = "1 + (%1$s - 1) * " + parents + " / " + children;
        String form = !reference.child().gainsRows() || !reference.parent().gainsRows()
                ? "(" + old + ")"
                : "CASE WHEN %1$s <= " + children + " THEN " + old + " ELSE " + (parents + 1) + " + (%1$s - "
                        + (children + 1) + ") * " + reference.parent().writes().inserted() + " / "
                        + reference.child().writes().inserted() + " END";
        return form::formatted;
    }

    private void keep(Set<String> key, boolean partial, boolean shared) {
        List<TwinColumn> free =
                key.stream().map(table::column).filter(this::isFree).toList();
        List<TwinTables.Reference> inside = references.stream()
                .filter(reference -> !shared
                        && key.containsAll(reference.key().columns())
                        && !parents.containsKey(reference)
                        && reference.parent().rows() > 0)
                .filter(reference -> Collections.disjoint(reference.key().columns(), layout.keys()))
                .sorted(Comparator.comparing((TwinTables.Reference reference) ->
                                !reference.parent().gainsRows())
                        .thenComparingLong(reference -> -reference.parent().rows()))
                .toList();
        double rows = (double) table.rows();
        Optional<TwinColumn> roomy = free.stream()
                .filter(column -> column.capacity() >= rows && column.profile().nullShare() < 1)
                .max(Comparator.comparingDouble((TwinColumn column) -> distinct(column) / rows >= 0.5
                                        || !column.source().sequence().isEmpty()
                                ? 1
                                : 0)
                        .thenComparingDouble(column -> Math.min(column.capacity(), 1e9))
                        .thenComparingInt(free::indexOf));
        boolean splits = !partial
                && (inside.size() + free.size() > 1)
                && roomy.filter(column -> distinct(column) >= rows / 2
                                || !column.source().sequence().isEmpty())
                        .isEmpty();
        if (roomy.isPresent() && !splits) {
            numbered.add(roomy.get().source().name());
            kept.add(Set.of(roomy.get().source().name()));
            mayConflict |= roomy.get().capacity() < 1e9;
            return;
        }
        mayConflict = true;
        if (!partial && key.stream().noneMatch(layout::isRange) && inside.size() + free.size() > 0) {
            split(inside, free);
            kept.add(key);
        }
    }

    private void split(List<TwinTables.Reference> inside, List<TwinColumn> free) {
        UnaryOperator<String> group;
        UnaryOperator<String> place;
        List<TwinColumn> rest = free;
        TwinTables.Reference first = inside.isEmpty() ? null : inside.get(0);
        boolean byTime = free.stream().anyMatch(column -> column.source().isTime());
        if (first != null && inside.size() + free.size() == 1 && !first.parent().losesRows()) {
            // One child at most: those that the load adds take the parents that have none yet.
            parents.put(
                    first,
                    n -> first.parent().gainsRows()
                            ? n
                            : "(1 + (" + n + " - 1) % " + first.parent().rows() + ")");
            return;
        } else if (first != null && !byTime && (first.parent().gainsRows() || !table.gainsRows())) {
            String children = TwinColumn.decimal(Math.max(
                    1, Math.ceil((double) table.rows() / (double) first.parent().rows())));
            group = ascending(first);
            // The load's rows reach their parents only roughly in step, so they get other places, and more.
            place = n -> !table.gainsRows()
                    ? "(" + n + " - 1) % " + children
                    : "CASE WHEN " + n + " <= " + table.rows() + " THEN (" + n + " - 1) % " + children + " ELSE "
                            + children + " + " + n + " % " + PLACES + " END";
        } else {
            long groups = first != null
                    ? parentsInUse(first)
                    : (long) Math.min(
                            free.get(0).capacity(),
                            Math.max(
                                    distinct(free.get(0)) > 0
                                            ? distinct(free.get(0))
                                            : Math.sqrt((double) table.rows()),
                                    Math.ceil((double) table.rows()
                                            / free.get(free.size() - 1).capacity())));
            group = n -> "(1 + (" + n + " - 1) % " + Math.max(1, groups) + ")";
            place = n -> "(" + n + " - 1) / " + Math.max(1, groups);
        }
        if (first != null) {
            parents.put(first, group);
        } else {
            ids.put(free.get(0).source().name(), group);
            rest = free.subList(1, free.size());
        }
        Optional<TwinColumn> counter = rest.stream()
                .max(Comparator.comparingDouble(TwinColumn::capacity).thenComparingInt(free::indexOf));
        if (inside.size() > 1
                && counter.filter(column -> column.capacity()
                                > (double) inside.get(1).parent().rows())
                        .isEmpty()) {
            // A row that refers to one table twice does not refer to one row twice.
            boolean twice = inside.get(0).parent() == inside.get(1).parent()
                    && inside.get(1).parent().rows() > 1;
            long others = inside.get(1).parent().rows();
            parents.put(inside.get(1), n -> {
                String drawn = "(" + place.apply(n) + " + twin.hash(" + group.apply(n) + ", 2) % 1000003)";
                return "(1 + " + (twice ? "(" + group.apply(n) + " + " + drawn + " % " + (others - 1) + ")" : drawn)
                        + " % " + others + ")";
            });
        } else {
            counter.ifPresent(column -> ids.put(column.source().name(), n -> "(1 + " + place.apply(n) + ")"));
        }
    }

    private long parentsInUse(TwinTables.Reference reference) {
        double distinct = reference.key().columns().size() == 1
                ? distinct(table.column(reference.key().columns().get(0)))
                : 0;
        return distinct > 0
                ? Math.min(reference.parent().rows(), (long) distinct)
                : reference.parent().rows();
    }

    private boolean isFree(TwinColumn column) {
        String name = column.source().name();
        return !column.source().generated()
                && column.hasValues()
                && !ids.containsKey(name)
                && !layout.keys().contains(name)
                && references.stream()
                        .noneMatch(reference -> reference.key().columns().contains(name));
    }

    /** How many values the twin's rows have; 0 if that is not known. */
    double distinct(TwinColumn column) {
        double distinct = column.profile().distinct();
        return Math.ceil(distinct < 0 ? -distinct * (double) table.rows() : Math.min(distinct, (double) table.rows()));
    }
}
