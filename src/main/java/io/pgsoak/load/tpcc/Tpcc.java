package io.pgsoak.load.tpcc;

import io.pgsoak.config.ConfigNode;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.load.workload.Distribution;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.NamedStatements;
import io.pgsoak.load.workload.Share;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** TPC-C as a workload. */
public final class Tpcc implements Workload {
    public static final String TYPE = "tpcc";

    private static final double WAREHOUSE_BYTES = 100e6;

    private final TpccConfig config;
    private final String schema;

    private final boolean distributed;

    public Tpcc(ConfigNode workload, String schema) {
        this(TpccConfig.read(workload), schema, false);
    }

    private Tpcc(TpccConfig config, String schema, boolean distributed) {
        this.config = config;
        this.distributed = distributed;
        this.schema = schema;
    }

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public String size() {
        return config.warehouses()
                + (config.warehouses() == 1 ? " warehouse" : " warehouses")
                + config.layout().describe()
                + distribution().describe();
    }

    @Override
    public Bulk bulk() {
        return new Bulk(config.warehouses(), WAREHOUSE_BYTES, "--warehouses ");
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
    public OptionalInt loadWorkers() {
        return config.loadWorkers();
    }

    @Override
    public Map<String, String> tables() {
        Map<String, String> tables = NamedStatements.statements(Tpcc.class, "tables.sql", schema);
        tables.replaceAll((table, create) -> config.layout().apply(Sql.identifier(schema), table, create));
        return tables;
    }

    @Override
    public List<Step> rows(long seed) {
        return new Population(Sql.identifier(schema), seed).steps(config.warehouses());
    }

    @Override
    public Map<String, String> indexes() {
        return NamedStatements.statements(Tpcc.class, "indexes.sql", schema);
    }

    @Override
    public Map<String, String> routines() {
        return config.storedProcedures()
                ? NamedStatements.statements(Tpcc.class, distributed ? "routines-citus.sql" : "routines.sql", schema)
                : Map.of();
    }

    @Override
    public List<Work> setUp() {
        return !config.layout().foreignKeys()
                ? List.of()
                : List.of(Work.of(String.join(
                        "; ",
                        NamedStatements.statements(Tpcc.class, "foreign-keys.sql", schema)
                                .values())));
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
    public Workload distributed() {
        if (config.layout().foreignKeys() || !config.storedProcedures()) {
            throw SoakException.badInput(
                    "On Citus, TPC-C needs its routines and can have no foreign keys.",
                    "Leave workload.storedProcedures and workload.foreignKeys at their defaults.");
        }
        return new Tpcc(config, schema, true);
    }

    @Override
    public Distribution distribution() {
        if (!distributed) {
            return Distribution.NONE;
        }
        Map<String, String> columns = new HashMap<>(TableLayout.PARTITION_KEYS);
        columns.putAll(Map.of("warehouse", "w_id", "district", "d_w_id"));
        return new Distribution(
                columns,
                List.of("item"),
                List.of(
                        "tpcc_new_order",
                        "tpcc_payment",
                        "tpcc_order_status",
                        "tpcc_delivery",
                        "tpcc_stock_level",
                        "tpcc_upkeep"),
                true);
    }

    /** Gives each connection its own. */
    Supplier<TpccAccess> access() {
        if (config.storedProcedures()) {
            return () -> new RoutineAccess(Sql.identifier(schema), distributed);
        }
        Map<String, String> statements = NamedStatements.statements(Tpcc.class, "statements.sql", schema);
        return () -> new StatementAccess(statements);
    }
}
