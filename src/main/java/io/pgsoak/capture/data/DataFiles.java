package io.pgsoak.capture.data;

import com.google.common.collect.Lists;
import io.pgsoak.capture.source.Observation;
import io.pgsoak.capture.source.SchemaDump;
import io.pgsoak.capture.source.SourceTable;
import io.pgsoak.postgres.Sql;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The text of the files that make the twin's tables and fill them. */
public record DataFiles(TwinTables tables, SchemaDump dump, Observation seen) {
    private static final String STOP = "\\set ON_ERROR_STOP on\n";
    private static final String GO_ON = "\\set ON_ERROR_STOP off\n";
    /** The twin may do without these, which may need what the target does not have. */
    private static final Pattern OPTIONAL = Pattern.compile("CREATE (EXTENSION|(MATERIALIZED )?VIEW) ");

    private static final Pattern MATERIALIZED =
            Pattern.compile("CREATE MATERIALIZED VIEW ((?:\"(?:\"\"|[^\"])++\"|[^\\s\"])++)");
    /** What is smaller is loaded as it comes. */
    private static final long MIN_PADDED_BYTES = 128 << 10;

    private static final int TABLES_A_VACUUM = 100;

    public static String helpers() {
        return Sql.file(DataFiles.class, "helpers.sql");
    }

    public String schema() {
        return "-- The source's schema. Its indexes, keys and triggers follow the data.\n" + STOP
                + "SET check_function_bodies = false;\n\n"
                + dump.early().stream()
                        .map(sql -> OPTIONAL.matcher(sql).lookingAt() ? GO_ON + sql + ";\n" + STOP : sql + ";\n")
                        .collect(Collectors.joining("\n"));
    }

    public String data() {
        StringBuilder sql =
                new StringBuilder("-- Made-up rows. n is the number of a row.\n" + STOP + "\\ir helpers.sql\n");
        checks().forEach(check -> sql.append("ALTER ")
                .append(check.owner())
                .append(" DROP CONSTRAINT IF EXISTS ")
                .append(check.name())
                .append(";\n"));
        for (TwinTable table : tables.filled()) {
            RowValues values = tables.valuesOf(table);
            for (String key : values.layout().keys()) {
                TwinColumn column = table.column(key);
                sql.append("\nCREATE OR REPLACE FUNCTION ")
                        .append(values.keyFunction(column))
                        .append("(n bigint) RETURNS ")
                        .append(column.source().type())
                        .append(" IMMUTABLE LANGUAGE plpgsql AS ")
                        .append(quoted("\nBEGIN\n    RETURN ("
                                + values.layout().value(key, values.unconstrained(column, "n")) + ");\nEND "))
                        .append(";\n");
            }
        }
        tables.filled().forEach(table -> fill(table, sql));
        // Otherwise the server may hear of the deletes only after the vacuum.
        sql.append("\nSELECT pg_sleep(1);\n");
        inBatches(
                "VACUUM (FREEZE, TRUNCATE false) ",
                tables.filled().stream()
                        .flatMap(table -> table.leaves().stream())
                        .filter(leaf -> !leaf.awaitsVacuum())
                        .map(leaf -> leaf.table().name())
                        .toList(),
                sql);
        return sql.toString();
    }

    public String indexes() {
        StringBuilder sql = new StringBuilder(
                "-- A constraint that the made-up rows do not meet is left out, with a warning.\n" + GO_ON + "\n");
        checks().forEach(check -> sql.append("ALTER ")
                .append(check.owner())
                .append(" ADD CONSTRAINT ")
                .append(check.name())
                .append(' ')
                .append(check.definition())
                .append(";\n"));
        dump.late().forEach(statement -> sql.append(statement).append(";\n"));
        tables.filled().forEach(table -> table.leaves().forEach(leaf -> loosen(leaf, table.scale(), sql)));
        inBatches("ANALYZE ", tables.filled().stream().map(TwinTable::name).toList(), sql);
        dump.early().stream()
                .map(MATERIALIZED::matcher)
                .filter(Matcher::lookingAt)
                .forEach(view -> sql.append("REFRESH MATERIALIZED VIEW ")
                        .append(view.group(1))
                        .append(";\n"));
        return sql.toString();
    }

    private void loosen(TwinLeaf leaf, double scale, StringBuilder sql) {
        double share = scale
                * (double) leaf.size().bytes()
                / (double) Math.max(1, seen.sizeOf(leaf.table().name()).bytes());
        for (SourceTable.Index index : leaf.table().indexes()) {
            long bytes = seen.sizeOf(index.name()).times(share).heapBytes();
            if (bytes >= MIN_PADDED_BYTES) {
                sql.append("CALL twin.loosen(")
                        .append(Sql.literal(index.name()))
                        .append(", ")
                        .append(bytes)
                        .append(");\n");
            }
        }
    }

    /** Those of tables with rows, which are added again after the data. */
    private List<SourceTable.Constraint> checks() {
        return tables.filled().stream()
                .flatMap(table -> Stream.concat(
                        table.leaves().stream()
                                .flatMap(leaf -> leaf.path().stream())
                                .flatMap(part -> part.checks().stream()),
                        table.source().columns().stream().flatMap(column -> column.checks().stream())))
                .distinct()
                .toList();
    }

    private void fill(TwinTable table, StringBuilder sql) {
        RowValues values = tables.valuesOf(table);
        List<TwinColumn> columns = table.columns().stream()
                .filter(column -> !column.source().generated())
                .toList();
        sql.append('\n');
        columns.stream()
                .filter(column -> column.source().required() && !column.hasValues())
                .forEach(column -> sql.append("ALTER TABLE ")
                        .append(table.name())
                        .append(" ALTER ")
                        .append(column.quoted())
                        .append(" DROP NOT NULL;\n"));
        String list = columns.isEmpty()
                ? ""
                : columns.stream().map(TwinColumn::quoted).collect(Collectors.joining(", ", "(", ")"));
        String made = quoted(
                columns.stream()
                                .map(column -> "\n    " + values.value(column, "n"))
                                .collect(Collectors.joining(",")) + "\n");
        for (PartitionLayout.Part part : values.layout().parts()) {
            long bytes = Math.round(table.scale()
                    * (double) part.leaves().stream()
                            .mapToLong(leaf ->
                                    leaf.size().heapBytes() + leaf.size().toastBytes())
                            .sum());
            if (part.rows() > 0) {
                sql.append("CALL twin.fill(")
                        .append(Sql.literal(part.table().name()))
                        .append(", first => ")
                        .append(part.first())
                        .append(", rows => ")
                        .append(part.rows())
                        .append(", bytes => ")
                        .append(bytes < MIN_PADDED_BYTES ? 0 : bytes)
                        .append(",\n  columns => ")
                        .append(Sql.literal(list))
                        .append(", \"values\" => ")
                        .append(made)
                        .append(");\n");
            }
        }
        Set<String> sequences = columns.stream()
                .filter(column -> column.capacity() >= (double) table.rows())
                .map(column -> column.source().sequence())
                .filter(sequence -> !sequence.isEmpty())
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (table.gainsRows() && sequences.add(values.counter())) {
            sql.append("CREATE SEQUENCE IF NOT EXISTS ")
                    .append(values.counter())
                    .append(";\n");
        }
        sequences.forEach(sequence -> sql.append("SELECT setval(")
                .append(Sql.literal(sequence))
                .append(", ")
                .append(table.rows())
                .append(");\n"));
    }

    private static void inBatches(String command, List<String> names, StringBuilder sql) {
        Lists.partition(names, TABLES_A_VACUUM)
                .forEach(some ->
                        sql.append(command).append(String.join(", ", some)).append(";\n"));
    }

    private static String quoted(String text) {
        return text.contains("$$") ? Sql.literal(text) : "$$" + text + "$$";
    }
}
