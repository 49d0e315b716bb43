package io.pgsoak.capture.load;

import com.google.common.base.Ascii;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.pgsoak.capture.data.RowValues;
import io.pgsoak.capture.data.TwinColumn;
import io.pgsoak.capture.data.TwinTable;
import io.pgsoak.capture.data.TwinTables;
import io.pgsoak.capture.source.SourceTable;
import io.pgsoak.capture.sql.WriteClause;
import io.pgsoak.model.Format;
import io.pgsoak.postgres.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the pgbench script of a kind of transaction. */
final class ScriptText {
    /** A statement is written out so many times at most. Beyond that, a write takes more rows at once, and a read is thinned. */
    private static final int MAX_REPEATS = 30;

    private static final int MILLION = 1_000_000;
    private static final int MAX_COMMENT = 300;

    private final TwinTables tables;
    private final Map<TwinTable, HotRows> hotRows = new HashMap<>();
    private final Map<TwinTable, UpdateColumns> updates = new HashMap<>();
    private final ListMultimap<TwinTable, TwinStep> steps;

    ScriptText(TwinTables tables, List<TransactionKinds.Kind> kinds) {
        this.tables = tables;
        steps = Multimaps.index(
                kinds.stream().flatMap(kind -> kind.steps().stream()).iterator(), TwinStep::table);
    }

    /** An expression of pgbench's for the number of a table's newest row. */
    static String lastRow(TwinTable table) {
        return table.gainsRows() ? ":last_" + table.label() : Long.toString(Math.max(1, table.rows()));
    }

    String write(TransactionKinds.Kind kind) {
        StringBuilder body = new StringBuilder();
        double statements = 0;
        for (TwinStep step : kind.steps()) {
            double times = step.calls() / kind.count();
            times = Math.abs(times - Math.rint(times)) < (step.writes() ? 1e-6 : 0.02) && times > 0.5
                    ? Math.rint(times)
                    : times;
            String text = write(step.with(
                    0,
                    step.rows()
                            * (step.writes() && !(step.action() instanceof TwinStep.Replace)
                                    ? Math.max(1, times / MAX_REPEATS)
                                    : 1)));
            times = Math.min(times, MAX_REPEATS);
            body.append(text.repeat((int) times));
            long chance = Math.round(times % 1 * MILLION);
            if (chance > 0) {
                body.append("\\if random(1, " + MILLION + ") <= ")
                        .append(chance)
                        .append('\n')
                        .append(text)
                        .append("\\endif\n");
            }
            statements += Math.ceil(times) * (step.action() instanceof TwinStep.Replace ? 2 : 1);
        }
        String text = body.toString();
        String counters = kind.steps().stream()
                .flatMap(step -> step.action() instanceof TwinStep.Read read
                        ? read.tables().values().stream()
                        : Stream.of(step.table()))
                .distinct()
                .filter(table -> text.contains(":last_" + table.label()))
                .map(table -> "pg_sequence_last_value("
                        + Sql.literal(tables.valuesOf(table).counter()) + ") AS last_" + table.label())
                .collect(Collectors.joining(", "));
        String start = counters.isEmpty() ? "" : "SELECT " + counters + " \\gset\n";
        return statements > 1 ? "BEGIN;\n" + start + text + "COMMIT;\n" : start + text;
    }

    private String write(TwinStep step) {
        TwinTable table = step.table();
        if (step.action() instanceof TwinStep.Read read) {
            List<TwinTable> keyed = ReadSql.keyed(read);
            UnaryOperator<String> variable = label -> keyed.size() == 1 ? "n" : "n_" + label;
            return keyed.stream()
                            .map(other -> "\\set " + variable.apply(other.label()) + " " + draw(other) + "\n")
                            .collect(Collectors.joining())
                    + ReadSql.write(step, read, tables, other -> ":" + variable.apply(other.label()) + "::bigint")
                    + ";\n";
        }
        if (step.action() instanceof TwinStep.Truncate) {
            return "TRUNCATE " + table.name() + ";\n";
        }
        if (step.action() instanceof TwinStep.Replace replace) {
            return "\\set n " + draw(table) + "\n" + comment(replace.delete()) + "DELETE FROM " + table.name()
                    + " WHERE "
                    + new RowChoice(table, tables).of(replace.delete().clause(), "1", false) + ";\n"
                    + comment(replace.insert())
                    + insert(table, replace.insert().clause(), RowChoice.ROW + " AS n", true);
        }
        TwinStep.Write write = (TwinStep.Write) step.action();
        boolean whole = Math.abs(step.rows() - Math.rint(step.rows())) < 1e-6;
        String count = whole ? Long.toString(Math.round(step.rows())) : ":rows::int";
        String start = comment(write)
                + (whole
                        ? ""
                        : "\\set rows (" + Math.round(step.rows() * MILLION) + " + random(0, " + (MILLION - 1) + ")) / "
                                + MILLION + "\n");
        RowChoice choice = new RowChoice(table, tables);
        return start
                + switch (write.clause().change()) {
                    case INSERT ->
                        insert(
                                table,
                                write.clause(),
                                "nextval(" + Sql.literal(tables.valuesOf(table).counter()) + ") AS n"
                                        + (count.equals("1") ? "" : " FROM generate_series(1, " + count + ")"),
                                false);
                    case UPDATE -> {
                        String set = updates.computeIfAbsent(
                                        table,
                                        unused -> new UpdateColumns(
                                                table,
                                                tables.valuesOf(table),
                                                steps.get(table).stream()
                                                        .filter(other -> other.does(WriteClause.Change.UPDATE))
                                                        .toList()))
                                .set(write.clause(), !count.equals("1"));
                        yield "\\set n " + draw(table) + "\n"
                                + (set.contains(":v:") ? "\\set v random(1000000000, 2000000000)\n" : "") + "UPDATE "
                                + table.name() + " SET " + set + "\nWHERE " + choice.of(write.clause(), count, false)
                                + ";\n";
                    }
                    case DELETE -> {
                        boolean oldest = isQueue(table) || write.clause().oldestFirst();
                        yield (oldest && choice.findsOldest()
                                        ? ""
                                        : "\\set n " + (oldest ? firstRow(table) : draw(table)) + "\n")
                                + "DELETE FROM " + table.name() + " WHERE " + choice.of(write.clause(), count, oldest)
                                + ";\n";
                    }
                };
    }

    /** Whether its rows are taken in order, or must go in the order of their parents. */
    private boolean isQueue(TwinTable table) {
        return steps.get(table).stream()
                        .anyMatch(step -> step.action() instanceof TwinStep.Write write
                                ? write.clause().skipsLocked()
                                : step.action() instanceof TwinStep.Read read
                                        && read.query().tokens().has("locked"))
                || Stream.concat(tables.references(table).stream(), tables.referencesTo(table).stream())
                        .anyMatch(reference -> reference.child().losesRows()
                                && reference.parent().losesRows());
    }

    private String insert(TwinTable table, WriteClause clause, String numbers, boolean again) {
        RowValues values = tables.valuesOf(table);
        List<TwinColumn> columns = table.columns().stream()
                .filter(column -> !column.source().generated())
                .filter(column -> clause.columns().isEmpty()
                        || clause.columns().containsKey(column.source().name())
                        || values.isNeeded(column))
                .toList();
        String parents = tables.references(table).stream()
                .filter(reference ->
                        reference.isRequired() && reference.parent().losesRows())
                .map(reference -> "EXISTS (SELECT FROM " + reference.parent().name() + ")")
                .collect(Collectors.joining(" AND "));
        boolean skips = (again || clause.skipsConflicts() || values.mayConflict())
                && table.indexes().stream().noneMatch(SourceTable.Index::deferrable);
        return "INSERT INTO " + table.name()
                + columns.stream().map(TwinColumn::quoted).collect(Collectors.joining(", ", " (", ")"))
                + (columns.stream().anyMatch(column -> column.source().identity()) ? " OVERRIDING SYSTEM VALUE" : "")
                + columns.stream()
                        .map(column -> values.added(column, "made.n"))
                        .collect(Collectors.joining(",\n    ", "\nSELECT ", ""))
                + "\nFROM (SELECT " + numbers + ") made" + (parents.isEmpty() ? "" : " WHERE " + parents)
                + (skips ? " ON CONFLICT DO NOTHING" : "") + ";\n";
    }

    private String draw(TwinTable table) {
        return hotRows.computeIfAbsent(table, HotRows::of)
                .draw(
                        lastRow(table),
                        table.losesRows() && table.gainsRows() && TwinLoad.isLevel(table, 0) ? firstRow(table) : "1");
    }

    /** The oldest, if rows go as fast as they come. */
    private static String firstRow(TwinTable table) {
        return "greatest(1, " + lastRow(table) + " - " + (table.rows() - 1) + ")";
    }

    private static String comment(TwinStep.Write write) {
        return "-- "
                + (write.origin().isEmpty()
                        ? "From the table's counters."
                        : "For: " + Ascii.truncate(Format.oneLine(write.origin()), MAX_COMMENT, "..."))
                + "\n";
    }
}
