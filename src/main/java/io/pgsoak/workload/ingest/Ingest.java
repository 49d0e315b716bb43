package io.pgsoak.workload.ingest;

import com.google.common.collect.Streams;
import io.pgsoak.config.tree.Section;
import io.pgsoak.load.Mix;
import io.pgsoak.load.Share;
import io.pgsoak.load.XidLedger;
import io.pgsoak.model.Step;
import io.pgsoak.model.Words;
import io.pgsoak.pg.Sql;
import io.pgsoak.workload.BatchSeries;
import io.pgsoak.workload.Distribution;
import io.pgsoak.workload.Script;
import io.pgsoak.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Time series with a retention period, as a workload. */
public final class Ingest implements Workload {
    public static final String TYPE = "ingest";

    static final String TABLE = "readings";

    private static final int SLICE_ROWS = 5000;

    private final IngestConfig config;
    private final String schema;
    private final String table;

    private final Distribution distribution;

    public Ingest(Section workload, String schema) {
        this(IngestConfig.read(workload.section(TYPE)), schema, Distribution.NONE);
    }

    private Ingest(IngestConfig config, String schema, Distribution distribution) {
        this.config = config;
        this.distribution = distribution;
        this.schema = schema;
        this.table = Sql.identifier(schema) + "." + TABLE;
    }

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public String size() {
        return "method " + config.method().label() + distribution.describe();
    }

    @Override
    public Bulk bulk() {
        return new Bulk(0, 0, "");
    }

    @Override
    public String describe() {
        return "ingest, batches of " + Words.count(config.batchRows(), "row") + " from "
                + Words.count(config.devices(), "device") + ", kept for " + Words.duration(config.retention())
                + (config.isPartitioned() ? " in partitions of " + Words.duration(config.span()) : " and then deleted");
    }

    @Override
    public Map<String, String> tables() {
        Map<String, String> tables = Script.statements(Ingest.class, "tables.sql", schema);
        if (config.isPartitioned()) {
            tables.merge(TABLE, " PARTITION BY RANGE (taken_at)", String::concat);
        } else {
            tables.keySet().retainAll(List.of(TABLE));
        }
        return tables;
    }

    /** The run itself fills the table. */
    @Override
    public List<Step> rows(long seed) {
        return List.of();
    }

    @Override
    public Map<String, String> indexes() {
        return Script.statements(Ingest.class, "indexes.sql", schema);
    }

    @Override
    public Map<String, String> routines() {
        return Script.statements(Ingest.class, config.isPartitioned() ? "partitions.sql" : "delete.sql", schema);
    }

    @Override
    public List<Condition> conditions() {
        return Streams.concat(
                        conditions("conditions.sql", table),
                        config.isPartitioned() ? conditions("partition-conditions.sql", table) : Stream.empty(),
                        BatchSeries.conditions(4, "SELECT DISTINCT batch AS id FROM " + table).stream())
                .toList();
    }

    /** The newest batches: older ones are gone before their turn would come. */
    @Override
    public List<Condition> slice(long turn) {
        String newest = "SELECT taken_at FROM " + table + " ORDER BY taken_at DESC LIMIT " + SLICE_ROWS;
        return conditions(
                        "conditions.sql",
                        "(SELECT * FROM " + table + " WHERE taken_at = ANY (ARRAY(SELECT DISTINCT taken_at FROM ("
                                + newest + ") newest)))")
                .toList();
    }

    @Override
    public Mix mix(long dataSeed, int clients, Share share) {
        return new IngestMix(
                config,
                Sql.identifier(schema),
                share.number() == 0,
                new XidLedger(distribution.columns().isEmpty()));
    }

    /** By batch, so that each is one node's transaction. */
    @Override
    public Workload distributed() {
        return new Ingest(
                config,
                schema,
                new Distribution(Map.of(TABLE, "batch"), List.of(), List.of(), !config.isPartitioned()));
    }

    @Override
    public Distribution distribution() {
        return distribution;
    }

    private Stream<Condition> conditions(String file, String readings) {
        return Script.entries(Ingest.class, file, schema).stream()
                .map(entry -> new Condition(
                        entry.name(), entry.description(), entry.sql().replace(":readings", readings), false));
    }
}
