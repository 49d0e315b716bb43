package io.pgsoak.load.ingest;

import com.google.common.collect.Streams;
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
import io.pgsoak.load.workload.XidLedger;
import io.pgsoak.model.Format;
import io.pgsoak.postgres.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Time series with a retention period, as a workload. */
public final class Ingest implements Workload {
    public static final WorkloadType TYPE = new WorkloadType("ingest", IngestConfig.DEFAULTS, true, Ingest::new);

    static final String TABLE = "readings";

    private static final int SLICE_ROWS = 5000;

    private final IngestConfig config;
    private final String schema;
    private final String table;

    private final Distribution distribution;

    private Ingest(Config config) {
        this(
                config.workload().group("ingest").bind(IngestConfig.class),
                config.target().schema(),
                Distribution.NONE);
    }

    private Ingest(IngestConfig config, String schema, Distribution distribution) {
        this.config = config;
        this.distribution = distribution;
        this.schema = schema;
        this.table = Sql.identifier(schema) + "." + TABLE;
    }

    @Override
    public String describe() {
        return "ingest, batches of " + Format.count(config.batchRows(), "row") + " from "
                + Format.count(config.devices(), "device") + ", kept for " + Format.duration(config.retention())
                + (config.isPartitioned()
                        ? " in partitions of " + Format.duration(config.span())
                        : " and then deleted");
    }

    /** The run itself fills the table. */
    @Override
    public Schema schema() {
        Map<String, String> tables = NamedStatements.statements(Ingest.class, "tables.sql", schema);
        if (config.isPartitioned()) {
            tables.merge(TABLE, " PARTITION BY RANGE (taken_at)", String::concat);
        } else {
            tables.keySet().retainAll(List.of(TABLE));
        }
        return new Schema(
                TYPE.name(),
                "method " + config.method().label() + distribution.describe(),
                tables,
                Schema.Rows.NONE,
                NamedStatements.statements(Ingest.class, "indexes.sql", schema),
                NamedStatements.statements(
                        Ingest.class, config.isPartitioned() ? "partitions.sql" : "delete.sql", schema),
                null,
                null,
                distribution);
    }

    @Override
    public List<Condition> conditions() {
        return Streams.concat(
                        conditions("conditions.sql", table),
                        config.isPartitioned() ? conditions("partition-conditions.sql", table) : Stream.empty(),
                        BatchSeries.conditions(4, schema, "SELECT DISTINCT batch AS id FROM " + table).stream())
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
                config, Sql.identifier(schema), share.number() == 0, new XidLedger(!distribution.inCluster()));
    }

    @Override
    public AgeRules ageRules() {
        return new IngestAgeing(config, schema);
    }

    /** By batch, so that each is one node's transaction. */
    @Override
    public Workload distributed() {
        return new Ingest(
                config, schema, Distribution.of(Map.of(TABLE, "batch"), List.of(), List.of(), !config.isPartitioned()));
    }

    private Stream<Condition> conditions(String file, String readings) {
        return NamedStatements.entries(Ingest.class, file, schema).stream()
                .map(entry -> new Condition(
                        entry.name(), entry.description(), entry.sql().replace(":readings", readings), false));
    }
}
