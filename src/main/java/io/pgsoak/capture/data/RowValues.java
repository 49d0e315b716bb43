package io.pgsoak.capture.data;

import com.google.common.collect.Sets;
import io.pgsoak.capture.source.SourceTable;
import io.pgsoak.capture.sql.Tokens;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The values of a table's rows. Each method takes SQL for the number of a row, and gives SQL. */
public final class RowValues {
    static final int DEEPEST = 8;

    private final TwinTable table;
    private final TwinTables tables;
    private final List<TwinTables.Reference> references;
    private final PartitionLayout layout;
    private final Set<String> shared;

    private final KeyPlan keys;
    private final ParentRows parents;

    RowValues(TwinTable table, TwinTables tables) {
        this.table = table;
        this.tables = tables;
        // A column that is in several foreign keys takes its value from the first.
        references = tables.references(table).stream()
                .sorted(Comparator.comparing((TwinTables.Reference reference) -> reference.parent() == table)
                        .thenComparingInt(
                                reference -> -reference.key().columns().size()))
                .toList();
        layout = new PartitionLayout(
                table,
                column -> references.stream()
                        .anyMatch(reference -> reference.key().columns().contains(column)
                                && (reference.key().columns().size() > 1
                                        || !table.source().partitionKey().startsWith("LIST"))));
        shared = table.columns().stream()
                .map(column -> column.source().name())
                .filter(column -> ParentRows.isShared(tables, table, column, new HashSet<>()))
                .collect(Collectors.toSet());
        keys = new KeyPlan(table, references, layout, shared);
        parents = new ParentRows(table, tables, references, keys, shared);
    }

    ParentRows parents() {
        return parents;
    }

    PartitionLayout layout() {
        return layout;
    }

    /** The index by which its rows are found: a key if it has one, else any B-tree. */
    public Optional<SourceTable.Index> lookUp() {
        return table.indexes().stream()
                .filter(index -> index.plain()
                        && !index.partial()
                        && index.columns().stream()
                                .map(table::column)
                                .allMatch(column -> !column.source().generated() && column.hasValues()))
                .min(Comparator.comparing(index -> !isKey(index)));
    }

    public boolean isKey(SourceTable.Index index) {
        return index.isUnique()
                && index.columns().stream()
                        .allMatch(column -> table.column(column).source().required());
    }

    /** Whether rows with neighbouring numbers are neighbours in an index. */
    public boolean ascends(SourceTable.Index index) {
        String first = index.columns().get(0);
        return referenceOf(first)
                .map(reference -> parents.followsParent(reference)
                        && !shared.contains(first)
                        && reference
                                .parent()
                                .column(ParentRows.referenced(reference, first))
                                .ascends())
                .orElse(layout.isRange(first)
                        || (table.column(first).ascends()
                                && (keys.numbered.contains(first) || followsRows(table.column(first)))));
    }

    /** The sequence that numbers the rows which the load adds. */
    public String counter() {
        return numberedSequence().map(column -> column.source().sequence()).orElse("twin." + table.label() + "_rows");
    }

    Optional<TwinColumn> numberedSequence() {
        return keys.numbered.stream()
                .sorted()
                .map(table::column)
                .filter(column -> !column.source().sequence().isEmpty()
                        && column.value("n", 1, true).equals("n"))
                .findFirst();
    }

    public boolean mayConflict() {
        return keys.mayConflict;
    }

    /** Whether an insert must give it its value, though the source's left it to a default. */
    public boolean isNeeded(TwinColumn column) {
        String name = column.source().name();
        return keys.numbered.contains(name)
                || keys.ids.containsKey(name)
                || layout.keys().contains(name)
                || column.rules().rank() > 0
                || isChecked(column)
                || (column.source().required()
                        && column.source().defaultValue().isEmpty()
                        && !column.source().identity())
                || (referenceOf(name).isPresent()
                        && !column.source().defaultValue().isEmpty());
    }

    /** Whether an update of one row, or of several at once, may give it another value without breaking a constraint. */
    public boolean mayChange(TwinColumn column, boolean several) {
        String name = column.source().name();
        boolean ownsValues = column.hasValues()
                && !column.source().generated()
                && !column.source().identity();
        boolean findsRows = layout.keys().contains(name)
                || shared.contains(name)
                || lookUp().filter(index -> isKey(index) && index.columns().contains(name))
                        .isPresent()
                || tables.referencesTo(table).stream()
                        .anyMatch(reference -> reference.key().referenced().contains(name));
        boolean refersFreely = referenceOf(name)
                .filter(reference -> reference.key().columns().size() > 1
                        || reference.parent().rows() == 0)
                .isEmpty();
        boolean staysUnique = keys.numbered.contains(name)
                ? !several && column.capacity() > 2e9 && !column.source().isTime()
                : !keys.tied.contains(name);
        return ownsValues
                && !findsRows
                && refersFreely
                && staysUnique
                && !isChecked(column)
                && !(column.source().isTime() && column.rules().rank() == 1);
    }

    /** Whether a check holds it against another column, in a way that is not understood. */
    private boolean isChecked(TwinColumn column) {
        return column.rules().rank() == 0
                && table.source().checks().stream()
                        .map(check -> Sets.filter(Tokens.of(check.definition()).names(), table::has))
                        .anyMatch(columns -> columns.size() > 1
                                && columns.contains(column.source().name()));
    }

    /** As it is loaded. */
    public String value(TwinColumn column, String n) {
        return orNull(column, n, present(column.source().name(), n, 0));
    }

    /** The same, but never null. */
    public String present(TwinColumn column, String n) {
        return present(column.source().name(), n, 0);
    }

    /** For the load to insert. */
    public String added(TwinColumn column, String n) {
        return orNull(column, n, fresh(column, n));
    }

    /** For the load to write: never null, at the present time, and with a parent that is there. */
    public String fresh(TwinColumn column, String n) {
        String name = column.source().name();
        Optional<TwinTables.Reference> reference = referenceOf(name);
        if (reference
                .filter(found ->
                        found.parent().losesRows() || (found.parent().gainsRows() && parents.followsParent(found)))
                .isPresent()) {
            return parents.existing(reference.orElseThrow(), name, n);
        }
        return column.source().isTime()
                        && reference.isEmpty()
                        && !keys.numbered.contains(name)
                        && !keys.ids.containsKey(name)
                        && !layout.keys().contains(name)
                ? column.now()
                : present(name, n, 0);
    }

    private String orNull(TwinColumn column, String n, String value) {
        Optional<TwinTables.Reference> reference = referenceOf(column.source().name());
        // The columns of a foreign key are null together.
        TwinColumn lead = reference
                .flatMap(found -> found.key().columns().stream()
                        .map(table::column)
                        .filter(own -> !own.source().required())
                        .findFirst())
                .orElse(column);
        double share = column.source().required()
                        || layout.keys().contains(column.source().name())
                ? 0
                : lead.profile().nullShare();
        if (share > 0.9999
                || (!column.source().required()
                        && reference.filter(found -> found.parent().rows() == 0).isPresent())) {
            return column.source().cast("NULL");
        }
        return share < 0.0001
                ? value
                : "CASE WHEN twin.chance(" + n + ", " + (lead.salt() + 2) + ") >= " + TwinColumn.decimal(share)
                        + " THEN " + value + " END";
    }

    String present(String name, String n, int depth) {
        TwinColumn column = table.column(name);
        if (layout.keys().contains(name)) {
            return keyFunction(column) + "(" + n + ")";
        }
        TwinTables.Reference reference = depth > DEEPEST
                ? null
                : references.stream()
                        .filter(found -> found.key().columns().contains(name))
                        .findFirst()
                        .orElse(null);
        if (shared.contains(name)) {
            String tenant = "(1 + (" + n + " - 1) % " + parents.tenants(name, 0) + ")";
            return reference == null
                            || (reference.parent() == table
                                    && ParentRows.referenced(reference, name).equals(name))
                    ? column.value(keys.numbered.contains(name) ? n : tenant, (double) parents.tenants(name, 0), true)
                    : tables.valuesOf(reference.parent())
                            .present(ParentRows.referenced(reference, name), tenant, depth + 1);
        }
        if (reference != null) {
            return tables.valuesOf(reference.parent())
                    .present(ParentRows.referenced(reference, name), parents.parentOf(reference, n), depth + 1);
        }
        double rows = (double) Math.max(1, table.rows());
        if (keys.numbered.contains(name)) {
            List<String> labels = column.source().isNumber()
                    ? List.of()
                    : tables.referencesTo(table).stream()
                            .filter(from -> from.key().referenced().equals(List.of(name)))
                            .flatMap(from ->
                                    tables
                                            .valuesOf(from.child())
                                            .layout
                                            .labels(from.key().columns().get(0))
                                            .stream())
                            .distinct()
                            .toList();
            String value = column.value(n, rows, true);
            return labels.isEmpty()
                    ? value
                    : "coalesce("
                            + column.source()
                                    .cast("(" + TwinColumn.array(labels) + ")[least(" + n + ", " + (labels.size() + 1)
                                            + ")]")
                            + ", " + value + ")";
        }
        UnaryOperator<String> id = keys.ids.get(name);
        return id != null
                ? column.value(id.apply(n), Math.max(1, keys.distinct(column)), true)
                : unconstrained(column, n);
    }

    String unconstrained(TwinColumn column, String n) {
        double rows = (double) Math.max(1, table.rows());
        double distinct = keys.distinct(column);
        if (distinct == 0
                || column.profile().distinct() <= -0.9 * (1 - column.profile().nullShare())
                || (column.source().isTime() && column.rules().rank() > 0)) {
            boolean scattered = (column.source().isNumber() || column.source().isTime())
                    && Math.abs(column.profile().correlation()) < 0.5
                    && column.rules().rank() == 0;
            return column.labelOr(
                    n,
                    column.value(
                            scattered ? "(1 + " + n + " * 1000003 % " + TwinColumn.decimal(rows) + ")" : n,
                            rows,
                            false));
        }
        double others = Math.max(
                1,
                distinct
                        - (double) column.profile().labelShares().values().stream()
                                .filter(share -> share > 0)
                                .count());
        return column.labelOr(
                n,
                column.value(
                        followsRows(column) && distinct > 1
                                ? "(1 + (" + n + " - 1) * " + TwinColumn.decimal(distinct) + " / "
                                        + TwinColumn.decimal(rows) + ")"
                                : drawn(column, n, others),
                        others,
                        false));
    }

    String keyFunction(TwinColumn column) {
        return "twin." + table.label() + "_key"
                + (1 + List.copyOf(layout.keys()).indexOf(column.source().name()));
    }

    private static boolean followsRows(TwinColumn column) {
        return !(column.profile().correlation() <= 0.95)
                && column.profile().topShare() < 0.2
                && (column.source().isTime() || column.profile().correlation() > 0.95);
    }

    /** One of so many ids, of which the first is as common as the source's commonest value. */
    static String drawn(TwinColumn column, String n, double count) {
        double top = column.profile().labelShares().isEmpty()
                ? column.profile().topShare()
                        / Math.max(1e-6, 1 - column.profile().nullShare())
                : 0;
        double skew =
                top > 2 / count && top > 0.002 ? Math.min(100, Math.log(1 / count) / Math.log(Math.min(0.99, top))) : 1;
        return count <= 1
                ? "1::bigint"
                : "twin.one_of(" + n + ", " + column.salt() + ", " + TwinColumn.decimal(count) + ", "
                        + TwinColumn.decimal(Math.max(1, skew)) + ")";
    }

    private Optional<TwinTables.Reference> referenceOf(String column) {
        return references.stream()
                .filter(reference -> reference.key().columns().contains(column)
                        && !shared.contains(column)
                        && !layout.keys().contains(column))
                .findFirst();
    }
}
