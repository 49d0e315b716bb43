package io.pgsoak.capture.data;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Which rows a table's foreign keys refer to.
 *
 * @param shared the columns, such as a tenant's id, that must agree between all the rows that a row refers to
 */
record ParentRows(
        TwinTable table, TwinTables tables, List<TwinTables.Reference> references, KeyPlan keys, Set<String> shared) {
    /** A parent may not be committed yet, or may be gone, so the nearest one is looked up. */
    String existing(TwinTables.Reference reference, String column, String n) {
        TwinTable parent = reference.parent();
        String number = parentOf(reference, n);
        Function<String, String> value = referenced -> tables.valuesOf(parent).present(referenced, number, 1);
        Map<Boolean, List<String>> isFixed = reference.key().columns().stream()
                .collect(Collectors.partitioningBy(
                        shared::contains, Collectors.mapping(own -> referenced(reference, own), Collectors.toList())));
        List<String> sought = requireNonNull(isFixed.get(false));
        List<String> names = sought.stream()
                .map(referenced -> parent.column(referenced).quoted())
                .toList();
        String from = "(SELECT " + parent.column(referenced(reference, column)).quoted() + " FROM " + parent.name()
                + " WHERE "
                + requireNonNull(isFixed.get(true)).stream()
                        .map(referenced ->
                                parent.column(referenced).quoted() + " = " + value.apply(referenced) + " AND ")
                        .collect(Collectors.joining())
                + "(" + String.join(", ", names) + ") ";
        String bound = sought.stream().map(value).collect(Collectors.joining(", ", " (", ") ORDER BY "));
        String end = " LIMIT 1" + (parent.losesRows() ? " FOR KEY SHARE SKIP LOCKED)" : ")");
        return "coalesce(" + from + "<=" + bound + String.join(" DESC, ", names) + " DESC" + end + ",\n        " + from
                + ">" + bound + String.join(", ", names) + end + ")";
    }

    String parentOf(TwinTables.Reference reference, String n) {
        long parents = Math.max(1, reference.parent().rows());
        TwinColumn own = table.column(
                reference.key().columns().get(reference.key().columns().size() - 1));
        double distinct = keys.distinct(own) == 0
                        || reference.key().columns().size() > 1
                        || keys.distinct(own) > 0.5 * (double) parents
                ? (double) parents
                : keys.distinct(own);
        String number;
        if (keys.parents.containsKey(reference)) {
            number = requireNonNull(keys.parents.get(reference)).apply(n);
        } else if (reference.parent() == table) {
            number = "(1 + (" + n + " - 1) / 2 % " + parents + ")";
        } else if (followsParent(reference)) {
            number = KeyPlan.ascending(reference).apply(n);
        } else {
            number = distinct == (double) parents
                    ? RowValues.drawn(own, n, distinct)
                    : "(" + RowValues.drawn(own, n, distinct) + " * " + parents + " / " + TwinColumn.decimal(distinct)
                            + ")";
        }
        // The nearest row before it that has this row's tenant.
        return reference.key().columns().stream()
                .filter(shared::contains)
                .findFirst()
                .map(column -> tenants(column, 0))
                .map(tenants -> "(1 + (" + n + " - 1) % " + tenants + " + greatest(0, (" + number + " / " + tenants
                        + " - 1)) * " + tenants + ")")
                .orElse(number);
    }

    /** Whether children come with their parents, as lines do with an order. */
    boolean followsParent(TwinTables.Reference reference) {
        double correlation = table.column(
                        reference.key().columns().get(reference.key().columns().size() - 1))
                .profile()
                .correlation();
        TwinTable parent = reference.parent();
        return parent == table
                || (keys.parents.containsKey(reference) && parent.gainsRows())
                || (parent.gainsRows()
                        && table.gainsRows()
                        && ((parent.losesRows() && table.losesRows())
                                || !(correlation < 0.8)
                                || (!parent.column(reference.key().referenced().get(0))
                                                .ascends()
                                        && table.writes().inserted()
                                                < 50 * parent.writes().inserted())));
    }

    /** How many values a shared column has where it comes from. */
    long tenants(String column, int depth) {
        return references.stream()
                .filter(reference -> depth < RowValues.DEEPEST
                        && reference.parent() != table
                        && reference.key().columns().contains(column))
                .findFirst()
                .map(reference ->
                        tables.valuesOf(reference.parent()).parents().tenants(referenced(reference, column), depth + 1))
                .orElseGet(() -> Math.max(
                        1, keys.numbered.contains(column) ? table.rows() : (long) keys.distinct(table.column(column))));
    }

    /** Whether it, or a column that refers to it as a part of a key, is in two foreign keys that name more than it. */
    static boolean isShared(TwinTables tables, TwinTable owner, String column, Set<List<Object>> visited) {
        List<TwinTables.Reference> composite = tables.references(owner).stream()
                .filter(reference -> reference.key().columns().contains(column)
                        && reference.key().columns().size() > 1)
                .toList();
        return visited.add(List.of(owner, column))
                && (composite.size() > 1
                        || composite.stream()
                                .anyMatch(reference -> reference.parent() == owner
                                        && referenced(reference, column).equals(column))
                        || composite.stream()
                                .anyMatch(reference ->
                                        isShared(tables, reference.parent(), referenced(reference, column), visited))
                        || tables.referencesTo(owner).stream()
                                .filter(reference -> reference.key().columns().size() > 1
                                        && reference.key().referenced().contains(column))
                                .anyMatch(reference -> isShared(
                                        tables,
                                        reference.child(),
                                        reference
                                                .key()
                                                .columns()
                                                .get(reference
                                                        .key()
                                                        .referenced()
                                                        .indexOf(column)),
                                        visited)));
    }

    static String referenced(TwinTables.Reference reference, String column) {
        return reference.key().referenced().get(reference.key().columns().indexOf(column));
    }
}
