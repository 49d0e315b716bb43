package io.pgsoak.load.insert;

import io.pgsoak.config.Config;
import io.pgsoak.load.workload.AgeRules;
import io.pgsoak.load.workload.BatchSeries;
import io.pgsoak.load.workload.Distribution;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.NamedStatements;
import io.pgsoak.load.workload.Schema;
import io.pgsoak.load.workload.Share;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.load.workload.WorkloadType;
import io.pgsoak.model.Format;
import io.pgsoak.postgres.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A workload after Mark Callaghan's Insert Benchmark. Loading and indexing are steps of the run, so its data is empty tables. */
public final class Insert implements Workload {
    public static final WorkloadType TYPE = new WorkloadType("insert", InsertConfig.DEFAULTS, false, Insert::new);

    private static final String SEQUENCE = "purchases_batch";
    private static final int SLICE_ROWS = 5000;

    private final InsertConfig config;
    private final String schema;
    private final String sequence;
    private final List<PurchaseTable> tables;

    private Insert(Config settings) {
        this.config = settings.workload().group("insert").bind(InsertConfig.class);
        this.schema = settings.target().schema();
        this.sequence = Sql.identifier(schema) + "." + SEQUENCE;
        this.tables = IntStream.rangeClosed(1, config.tables())
                .mapToObj(number -> PurchaseTable.numbered(schema, number))
                .toList();
    }

    private String size() {
        return Format.count(config.tables(), "table");
    }

    @Override
    public String describe() {
        return "Insert Benchmark, " + size() + ", batches of " + Format.count(config.batchRows(), "row")
                + (config.deletes() ? ", with deletes" : "");
    }

    @Override
    public Schema schema() {
        Map<String, String> statements = new LinkedHashMap<>();
        tables.forEach(table -> statements.put(table.name(), table.create()));
        PurchaseTable first = tables.get(0);
        statements.merge(
                first.name(),
                "; CREATE SEQUENCE " + sequence + " OWNED BY " + first.reference() + ".transactionid",
                String::concat);
        return new Schema(
                TYPE.name(),
                size(),
                statements,
                Schema.Rows.NONE,
                Map.of(),
                Map.of(),
                null,
                reset(),
                Distribution.NONE);
    }

    private Work reset() {
        List<String> statements = new ArrayList<>();
        for (PurchaseTable table : tables) {
            for (SecondaryIndex index : SecondaryIndex.values()) {
                statements.add("DROP INDEX IF EXISTS " + Sql.identifier(schema) + "." + index.name(table));
            }
            statements.add("TRUNCATE " + table.reference() + " RESTART IDENTITY");
        }
        statements.add("UPDATE " + Sql.identifier(schema) + ".pgsoak_dataset SET purged = false, last_batches = NULL");
        return Work.of(String.join("; ", statements));
    }

    @Override
    public List<Condition> conditions() {
        String all = tables.stream()
                .map(table -> "TABLE " + table.reference())
                .collect(Collectors.joining(" UNION ALL ", "(", ")"));
        String ids = "SELECT CASE WHEN data ~ '^[0-9a-f]{16}$' THEN ('x' || data)::bit(64)::bigint END AS id FROM "
                + all + " purchases WHERE transactionid % " + InsertConfig.KEYS_A_BATCH + " = 0";
        return Stream.concat(conditions(all).stream(), BatchSeries.conditions(3, schema, ids).stream())
                .toList();
    }

    /** Whole batches of one table, from a place that moves through it by the golden ratio. */
    @Override
    public List<Condition> slice(long turn) {
        String table = tables.get(Math.floorMod(turn, tables.size())).reference();
        long permille = Math.floorMod(turn / tables.size() * 617, 1000);
        String from = "(SELECT (min(transactionid) + (max(transactionid) - min(transactionid)) / 1000 * " + permille
                + ") / " + InsertConfig.KEYS_A_BATCH + " * " + InsertConfig.KEYS_A_BATCH + " FROM " + table + ")";
        long batches = (long) Math.max(1, SLICE_ROWS / config.batchRows()) * tables.size();
        return conditions("(SELECT * FROM " + table + " WHERE transactionid >= " + from + " AND transactionid < " + from
                + " + " + batches * InsertConfig.KEYS_A_BATCH + ")");
    }

    @Override
    public Mix mix(long dataSeed, int clients, Share share) {
        return new InsertMix(config, tables, sequenceAsParameter(), clients);
    }

    @Override
    public AgeRules ageRules() {
        return new InsertAgeing(config, tables, sequenceAsParameter());
    }

    /** {@code regclass} knows no Unicode escapes. */
    private String sequenceAsParameter() {
        return '"' + schema.replace("\"", "\"\"") + "\"." + SEQUENCE;
    }

    private List<Condition> conditions(String purchases) {
        return NamedStatements.entries(Insert.class, "conditions.sql", schema).stream()
                .map(entry -> new Condition(
                        entry.name(), entry.description(), entry.sql().replace(":purchases", purchases), false))
                .toList();
    }
}
