package io.pgsoak.load.pgbench;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.pgsoak.config.Config;
import io.pgsoak.load.psql.SetUpFiles;
import io.pgsoak.load.workload.AgeRules;
import io.pgsoak.load.workload.Distribution;
import io.pgsoak.load.workload.Footprint;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.NamedStatements;
import io.pgsoak.load.workload.Schema;
import io.pgsoak.load.workload.SetUp;
import io.pgsoak.load.workload.Share;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.load.workload.WorkloadType;
import io.pgsoak.load.workload.XidLedger;
import io.pgsoak.model.Format;
import io.pgsoak.model.SourceFigures;
import io.pgsoak.postgres.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** pgbench as a workload. */
public final class PgbenchWorkload implements Workload {
    public static final WorkloadType TYPE =
            new WorkloadType("pgbench", PgbenchConfig.DEFAULTS, true, PgbenchWorkload::new);

    private static final long ACCOUNTS = 100_000;
    private static final int TELLERS = 10;
    private static final double BRANCH_BYTES = 15.7e6;
    private static final int BRANCHES_A_STEP = 5;

    /** Past this scale, an account's number does not fit an integer. */
    private static final int MAX_SMALL_SCALE = 20_000;

    private final PgbenchConfig config;
    private final String schema;

    private final Distribution distribution;

    private PgbenchWorkload(Config config) {
        this(config.workload().bind(PgbenchConfig.class), config.target().schema(), Distribution.NONE);
    }

    private PgbenchWorkload(PgbenchConfig config, String schema, Distribution distribution) {

        this.config = config;
        this.distribution = distribution;
        this.schema = schema;
    }

    /** Data that a user's script has changed need not keep the built-in scripts' conditions, so they do not share it. */
    private String size() {
        SetUpFiles setUp = config.setUp();
        if (setUp != null && config.source() != null) {
            return "a twin, from set-up " + setUp.digest().substring(0, 8) + distribution.describe();
        }
        return (config.needsTables() || setUp != null ? "scale " + config.scale() : "no tables")
                + (config.isAllBuiltIn() ? "" : " for scripts of your own")
                + (setUp == null
                        ? ""
                        : (config.needsTables() ? ", and" : ", from") + " set-up "
                                + setUp.digest().substring(0, 8))
                + distribution.describe();
    }

    @Override
    public Schema schema() {
        Footprint footprint = new Footprint(
                config.needsTables() ? config.scale() : 0, "branch", BRANCH_BYTES, "--set workload.scale=", null);
        return new Schema(
                TYPE.name(),
                size(),
                tables(),
                new Schema.Rows(seed -> rows(), OptionalInt.empty(), footprint),
                statements("indexes.sql"),
                Map.of(),
                setUp(),
                null,
                distribution);
    }

    @Override
    public String describe() {
        if (config.source() != null) {
            return "a twin in " + Format.count(config.parts().size(), "script");
        }
        return "pgbench "
                + Format.list(config.parts().stream()
                        .map(part -> part.type() + (config.parts().size() > 1 ? "@" + part.weight() : ""))
                        .toList())
                + (config.needsTables() ? ", scale " + config.scale() : "") + ", "
                + config.protocol().label() + " protocol";
    }

    private Map<String, String> tables() {
        return Maps.transformValues(
                statements("tables.sql"),
                sql -> config.scale() > MAX_SMALL_SCALE
                        ? requireNonNull(sql).replace("aid integer", "aid bigint")
                        : sql);
    }

    /** The server makes the rows, which spares the network. */
    private List<Step> rows() {
        String prefix = "INSERT INTO " + Sql.identifier(schema) + ".pgbench_";
        List<Step> steps = new ArrayList<>();
        for (long first = 0; config.needsTables() && first < config.scale(); first += BRANCHES_A_STEP) {
            long last = Math.min(config.scale(), first + BRANCHES_A_STEP);
            String sql = prefix + "branches SELECT n, 0" + series(first, last, 1) + "; "
                    + prefix + "tellers SELECT n, (n - 1) / " + TELLERS + " + 1, 0" + series(first, last, TELLERS)
                    + "; "
                    + prefix + "accounts SELECT n, (n - 1) / " + ACCOUNTS + " + 1, 0, ''"
                    + series(first, last, ACCOUNTS);
            steps.add(new Step("branches from " + first, last - first, Work.of(sql)));
        }
        return steps;
    }

    private @Nullable SetUp setUp() {
        SetUpFiles files = config.setUp();
        return files == null
                ? null
                : new SetUp() {
                    @Override
                    public void run(Session session) throws SQLException {
                        ScriptSession.searchFirst(session.connection(), schema);
                        files.run(session, schema);
                    }

                    /** A twin's tables begin as bloated as their source's. */
                    @Override
                    public boolean vacuums() {
                        return config.source() != null;
                    }
                };
    }

    @Override
    public Optional<SourceFigures> source() {
        return Optional.ofNullable(config.source());
    }

    /** Each adds up whole tables, so there is no slice to check while the run goes on. */
    @Override
    public List<Condition> conditions() {
        return !config.isAllBuiltIn()
                ? List.of()
                : NamedStatements.entries(PgbenchWorkload.class, "conditions.sql", schema).stream()
                        .map(entry -> new Condition(entry.name(), entry.description(), entry.sql(), false))
                        .toList();
    }

    @Override
    public Mix mix(long dataSeed, int clients, Share share) {
        return new ScriptMix(
                config,
                schema,
                dataSeed,
                share.before(clients),
                new XidLedger(!distribution.inCluster()),
                new ScriptTimers(config.parts()),
                config.source() == null ? null : new AtomicLong());
    }

    @Override
    public AgeRules ageRules() {
        return new ScriptAgeing(config, schema, this);
    }

    /** Tables of the user's own are the set-up's to distribute. */
    @Override
    public Workload distributed() {
        Map<String, String> columns = Map.of(
                "pgbench_accounts",
                "aid",
                "pgbench_history",
                "aid",
                "pgbench_tellers",
                "tid",
                "pgbench_branches",
                "bid");
        return new PgbenchWorkload(
                config,
                schema,
                config.needsTables()
                        ? Distribution.of(columns, List.of(), List.of(), config.setUp() == null)
                        : Distribution.of(Map.of(), List.of(), List.of(), false));
    }

    private Map<String, String> statements(String file) {
        return config.needsTables() ? NamedStatements.statements(PgbenchWorkload.class, file, schema) : Map.of();
    }

    private static String series(long firstBranch, long lastBranch, long each) {
        return " FROM generate_series(" + (firstBranch * each + 1) + ", " + lastBranch * each + ") n";
    }
}
