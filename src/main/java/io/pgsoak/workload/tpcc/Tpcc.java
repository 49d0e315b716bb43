package io.pgsoak.workload.tpcc;

import io.pgsoak.config.Section;
import io.pgsoak.load.Mix;
import io.pgsoak.pg.Sql;
import io.pgsoak.workload.Script;
import io.pgsoak.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** TPC-C as a workload. */
public final class Tpcc implements Workload {
    public static final String TYPE = "tpcc";

    static final int DISTRICTS = 10;
    static final int CUSTOMERS = 3000;
    static final int ITEMS = 100_000;

    private static final double WAREHOUSE_BYTES = 100e6;

    private final TpccConfig config;
    private final String schema;

    public Tpcc(Section workload, String schema) {
        this.config = TpccConfig.read(workload);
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
                + config.layout().describe();
    }

    @Override
    public Bulk bulk() {
        return new Bulk(config.warehouses(), WAREHOUSE_BYTES, "--warehouses ");
    }

    @Override
    public String describe() {
        TpccConfig.Isolation isolation = config.isolation();
        return "TPC-C, " + size() + ", " + config.growth().label() + " growth"
                + (isolation == null ? "" : ", " + isolation.label().replace('_', ' '));
    }

    @Override
    public Map<String, String> tables() {
        Map<String, String> tables = Script.statements(Tpcc.class, "tables.sql", schema);
        tables.replaceAll((table, create) -> config.layout().apply(Sql.identifier(schema), table, create));
        return tables;
    }

    @Override
    public List<Step> rows(long seed) {
        return new Population(Sql.identifier(schema), seed).steps(config.warehouses());
    }

    @Override
    public Map<String, String> indexes() {
        return Script.statements(Tpcc.class, "indexes.sql", schema);
    }

    @Override
    public Map<String, String> routines() {
        return Script.statements(Tpcc.class, "routines.sql", schema);
    }

    @Override
    public Optional<Work> setUp() {
        return !config.layout().foreignKeys()
                ? Optional.empty()
                : Optional.of(Work.of(String.join(
                        "; ",
                        Script.statements(Tpcc.class, "foreign-keys.sql", schema)
                                .values())));
    }

    @Override
    public List<Condition> conditions() {
        return Stream.concat(conditions("conditions.sql", false), conditions("conditions-until-purge.sql", true))
                .toList();
    }

    @Override
    public List<Condition> slice(long turn) {
        Slices slices = new Slices(Sql.identifier(schema), config.warehouses());
        return conditions("conditions.sql", false)
                .map(condition -> slices.narrow(condition, turn))
                .toList();
    }

    private Stream<Condition> conditions(String file, boolean untilPurge) {
        return Script.entries(Tpcc.class, file, schema).stream()
                .map(entry -> new Condition(entry.name(), entry.description(), entry.sql(), untilPurge));
    }

    @Override
    public Mix mix(long dataSeed, int clients) {
        return new TpccMix(config, Sql.identifier(schema), dataSeed, clients);
    }
}
