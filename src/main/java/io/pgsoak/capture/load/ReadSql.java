package io.pgsoak.capture.load;

import static java.util.Objects.requireNonNull;

import io.pgsoak.capture.data.ColumnRules;
import io.pgsoak.capture.data.TwinColumn;
import io.pgsoak.capture.data.TwinTable;
import io.pgsoak.capture.data.TwinTables;
import io.pgsoak.capture.sql.ReadQuery;
import io.pgsoak.postgres.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes a query of the source's, with the values of rows that the twin has in place of its constants. */
final class ReadSql {
    /** The rows of a range that is only counted or summed. */
    private static final int GUESSED_RANGE = 20;

    private ReadSql() {}

    /** For the source to parse; empty if one of its columns is not known. */
    static Optional<String> withNulls(TwinStep.Read read) {
        if (!read.query().slots().values().stream()
                .allMatch(slot -> !hasColumn(slot)
                        || tableOf(read, slot)
                                .filter(table -> table.column(slot.text()).hasValues())
                                .isPresent())) {
            return Optional.empty();
        }
        return Optional.of(write(
                read, "1", (slot, table) -> table.column(slot.text()).source().cast("NULL")));
    }

    /** The tables of which it needs the number of a row. */
    static List<TwinTable> keyed(TwinStep.Read read) {
        return read.query().slots().values().stream()
                .filter(ReadSql::hasColumn)
                .flatMap(slot -> tableOf(read, slot).stream())
                .distinct()
                .toList();
    }

    /** Takes SQL for the number of a row of each table. */
    static String write(TwinStep step, TwinStep.Read read, TwinTables tables, Function<TwinTable, String> rowOf) {
        Collection<ReadQuery.Slot> slots = read.query().slots().values();
        long rows = Math.max(1, Math.round(Math.ceil(step.rows() - 0.05)));
        long range = rows > 1 ? rows : GUESSED_RANGE;
        return write(read, Long.toString(rows), (slot, table) -> {
            TwinColumn column = table.column(slot.text());
            boolean lower = slot.use() == ReadQuery.Use.LOWER_BOUND;
            String n = rowOf.apply(table);
            if (!lower && slot.use() != ReadQuery.Use.UPPER_BOUND) {
                Optional<String> indexed = ColumnRules.indexedLabel(table.indexes(), column.source());
                if (indexed.isPresent() && slot.nth() == 0) {
                    return column.source().cast(Sql.literal(indexed.get()));
                }
                return tables.valuesOf(table)
                        .present(column, slot.nth() == 0 ? n : "greatest(1, " + n + " - " + slot.nth() + ")");
            }
            boolean between = slots.stream()
                    .anyMatch(other -> other.text().equals(slot.text())
                            && other.use() == (lower ? ReadQuery.Use.UPPER_BOUND : ReadQuery.Use.LOWER_BOUND));
            if (between) {
                return tables.valuesOf(table)
                        .present(column, lower ? "greatest(1, " + n + " - " + (range - 1) + ")" : n);
            }
            // One bound alone lets the rows through if something else keeps them few, and otherwise leaves as many as
            // the source got.
            boolean narrowed = slots.stream()
                    .anyMatch(other -> other.use() == ReadQuery.Use.EQUAL || other.use() == ReadQuery.Use.LIMIT);
            if (column.source().isTime()) {
                return column.source()
                        .cast(
                                narrowed
                                        ? (lower ? "timestamptz '2000-01-01'" : "now() + interval '2 days'")
                                        : lower ? "now() - interval '1 second'" : "timestamptz '2000-01-01'");
            }
            return tables.valuesOf(table)
                    .present(
                            column,
                            narrowed
                                    ? n
                                    : lower
                                            ? "greatest(1, " + ScriptText.lastRow(table) + "::bigint - " + range + ")"
                                            : range + "::bigint");
        });
    }

    private static String write(TwinStep.Read read, String limit, BiFunction<ReadQuery.Slot, TwinTable, String> value) {
        return read.query().write(place -> {
            ReadQuery.Slot slot = requireNonNull(read.query().slots().get(place));
            return switch (slot.use()) {
                case FIXED -> slot.text();
                case LIMIT -> limit;
                case ANY -> "(ARRAY[" + value.apply(slot, tableOf(read, slot).orElseThrow()) + "])";
                default -> "(" + value.apply(slot, tableOf(read, slot).orElseThrow()) + ")";
            };
        });
    }

    private static boolean hasColumn(ReadQuery.Slot slot) {
        return slot.use() != ReadQuery.Use.FIXED && slot.use() != ReadQuery.Use.LIMIT;
    }

    private static Optional<TwinTable> tableOf(TwinStep.Read read, ReadQuery.Slot slot) {
        return Stream.concat(Stream.ofNullable(read.tables().get(slot.qualifier())), read.tables().values().stream())
                .filter(table -> table.has(slot.text()))
                .findFirst();
    }
}
