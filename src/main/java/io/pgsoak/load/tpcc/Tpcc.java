package io.pgsoak.load.tpcc;

import io.pgsoak.config.Config;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.load.workload.AgeRules;
import io.pgsoak.load.workload.Distribution;
import io.pgsoak.load.workload.Footprint;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.NamedStatements;
import io.pgsoak.load.workload.Schema;
import io.pgsoak.load.workload.Share;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.load.workload.WorkloadType;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** TPC-C as a workload. */
public final class Tpcc implements Workload {
    public static final WorkloadType TYPE = new WorkloadType("tpcc", TpccConfig.DEFAULTS, true, Tpcc::new);

    private static final double WAREHOUSE_BYTES = 100e6;

    /** Dead rows and half-empty pages, as a share of the data, once a healthy run has levelled off. */
    private static final double STEADY_STATE_BLOAT = 0.5;

    /** For each transaction of the standard mix. */
    private static final double GROWTH_BYTES = 770;

    private static final double WAL_BYTES = 6000;

    private final TpccConfig config;
    private final String schema;
    private final Distribution distribution;

    Tpcc(Config config) {
        this(TpccConfig.of(config), config.target().schema(), Distribution.NONE);
    }

    private Tpcc(TpccConfig config, String schema, Distribution distribution) {
        this.config = config;
        this.distribution = distribution;
        this.schema = schema;
    }

    private String size() {
        return config.warehouses()
                + (config.warehouses() == 1 ? " warehouse" : " warehouses")
                + config.layout().describe()
                + distribution.describe();
    }

    @Override
    public Schema schema() {
        Map<String, String> tables = statements("tables.sql");
        tables.replaceAll((table, create) -> config.layout().apply(Sql.identifier(schema), table, create));
        Footprint.Growth growth = new Footprint.Growth(
                STEADY_STATE_BLOAT, config.growth() == TpccConfig.Growth.STEADY ? 0 : GROWTH_BYTES, WAL_BYTES);
        return new Schema(
                TYPE.name(),
                size(),
                tables,
                new Schema.Rows(
                        seed -> new Population(Sql.identifier(schema), seed).steps(config.warehouses()),
                        config.loadWorkers(),
                        new Footprint(config.warehouses(), "warehouse", WAREHOUSE_BYTES, "--warehouses ", growth)),
                statements("indexes.sql"),
                config.storedProcedures()
                        ? statements(distribution.inCluster() ? "routines-citus.sql" : "routines.sql")
                        : Map.of(),
                config.layout().foreignKeys()
                        ? session -> Work.of(String.join(
                                        "; ", statements("foreign-keys.sql").values()))
                                .run(session.connection())
                        : null,
                null,
                distribution);
    }

    @Override
    public String describe() {
        TpccConfig.Isolation isolation = config.isolation();
        return "TPC-C, " + size() + ", " + config.growth().label() + " growth"
                + (isolation == null ? "" : ", " + isolation.label().replace('_', ' '))
                + (config.storedProcedures() ? "" : ", statement by statement")
                + describeTerminals();
    }

    private String describeTerminals() {
        LoadConfig.Terminals terminals = config.terminals();
        return terminals == null
                ? ""
                : ", " + Format.count(config.terminalCount(0), terminals.think() ? "thinking terminal" : "terminal");
    }

    @Override
    public List<Condition> conditions() {
        return Stream.concat(conditions("conditions.sql", false), conditions("conditions-until-purge.sql", true))
                .toList();
    }

    @Override
    public List<Condition> slice(long turn) {
        DataSlices slices = new DataSlices(Sql.identifier(schema), config.warehouses());
        return conditions("conditions.sql", false)
                .map(condition -> slices.narrow(condition, turn))
                .toList();
    }

    private Stream<Condition> conditions(String file, boolean untilPurge) {
        return NamedStatements.entries(Tpcc.class, file, schema).stream()
                .map(entry -> new Condition(entry.name(), entry.description(), entry.sql(), untilPurge));
    }

    @Override
    public Mix mix(long dataSeed, int clients, Share share) {
        return new TpccMix(config, Sql.identifier(schema), access(), dataSeed, clients, share);
    }

    @Override
    public AgeRules ageRules() {
        return new TpccAgeing(config, schema, new Tpcc(config.withoutTerminals(), schema, distribution));
    }

    @Override
    public Workload distributed() {
        if (config.layout().foreignKeys() || !config.storedProcedures()) {
            throw SoakException.badInput(
                    "On Citus, TPC-C needs its routines and can have no foreign keys.",
                    "Leave workload.storedProcedures and workload.foreignKeys at their defaults.");
        }
        Map<String, String> columns = new HashMap<>(TableLayout.PARTITION_KEYS);
        columns.putAll(Map.of("warehouse", "w_id", "district", "d_w_id"));
        List<String> delegated = List.of(
                "tpcc_new_order",
                "tpcc_payment",
                "tpcc_order_status",
                "tpcc_delivery",
                "tpcc_stock_level",
                "tpcc_upkeep");
        return new Tpcc(config, schema, Distribution.of(columns, List.of("item"), delegated, true));
    }

    /** Gives each connection its own. */
    Supplier<TpccAccess> access() {
        if (config.storedProcedures()) {
            return () -> new RoutineAccess(Sql.identifier(schema), distribution.inCluster());
        }
        Map<String, String> statements = statements("statements.sql");
        return () -> new StatementAccess(statements);
    }

    private Map<String, String> statements(String file) {
        return NamedStatements.statements(Tpcc.class, file, schema);
    }
}
