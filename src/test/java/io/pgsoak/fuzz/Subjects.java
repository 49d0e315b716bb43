package io.pgsoak.fuzz;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.app.Defaults;
import io.pgsoak.app.web.QuerySubject;
import io.pgsoak.config.Config;
import io.pgsoak.config.ConfigTree;
import io.pgsoak.config.Durations;
import io.pgsoak.config.VerdictSettings;
import io.pgsoak.config.Yaml;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.config.othertools.ConfigFiles;
import io.pgsoak.config.othertools.ImportedConfig;
import io.pgsoak.diagnosis.stats.StackCounts;
import io.pgsoak.experiment.Experiment;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.pgbench.script.ExpressionParser;
import io.pgsoak.load.pgbench.script.PgbenchScript;
import io.pgsoak.load.pgbench.script.ScriptCommand;
import io.pgsoak.load.pgbench.script.ScriptException;
import io.pgsoak.load.pgbench.script.Values;
import io.pgsoak.load.pgbench.script.Variables;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.analyze.ResultSubjects;
import io.pgsoak.report.compare.CompareOptions;
import io.pgsoak.sample.log.LogSubjects;
import io.pgsoak.store.FrameSubject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Every parser, with valid inputs. None of them connects to anything. */
final class Subjects {
    private static final ObjectNode DEFAULTS = Defaults.tree();
    private static final ObjectNode EXPERIMENT = Defaults.ofExperiment();
    private static final Map<String, String> ENVIRONMENT = Map.of("A", "7");

    private static final List<String> URLS = List.of(
            "postgres://me:p%40ss@db1:5432,[::1]:6432/test?sslmode=require&application_name=a%20b",
            "jdbc:postgresql://db1/my+db?user=me&password=x&ssl&connectTimeout=5",
            "postgresql:///test?host=%2Frun%2Fpostgresql&port=5433",
            "host=db1,fe80::1%eth0 port=1,2 dbname='my \\'db' user = me password=a\\ b options='-c x=1'");
    private static final List<String> YAML = List.of("""
            target:
              url: postgres://me:x@db1/test
              diskCapacity: 1.5TB
              pricePerHour: 0.34
              standbys: [postgres://db2/test]
            workload: {warehouses: 5, clients: '${A:-2}', rate: 10.5, duration: 1h30m, warmUp: 10s, seed: 3}
            alerts:
              webhook: https://me:x@hooks.invalid:8443/a?b=c
              silence: ['vacuum_behind on pgsoak.*']
              thresholds: {fall: 10%, bloat: 64MB, deadRows: 5}
            otlp: {url: 'http://otlp.invalid', headers: {Authorization: Bearer x}}
            limits: {maxP99: 20ms, minTps: 5}
            access: {hosts: [soak.invalid, '::1']}
            """, """
            drivers: 2
            store: {url: 'host=db3', keepSeconds: 2h}
            workload:
              terminals: 20
              thinkTime: 0.5
              partitions: 2
              tableOptions: {stock.fillfactor: 90}
              weights: {newOrder: 1.5, payment: 0}
            sampling:
              queries:
                queue: |
                  SELECT count(*) FROM jobs WHERE state = 'new'
            """, """
            target: {managed: {version: 17, extensions: [pgstattuple], settings: {fsync: off, work_mem: 4MB}}}
            workload: {type: pgbench, scale: 3, script: [tpcb-like@2, select-only], variables: {skew: 1.2}}
            """, """
            workload:
              type: insert
              insert: {tables: 2, rows: 1000, batchRows: 5, rates: [10, 20], longestStep: 5m}
            """, """
            workload:
              type: ingest
              ingest: {method: drop, retention: 10m, partitionSpan: 1m, devices: 10, payloadBytes: 8}
            """);
    private static final List<String> SCHEDULES = List.of("""
            schedule:
              - {curve: [50, 0, 400.5], every: 20m}
              - {ramp: [5, 50], for: 1m}
              - {rate: 600, at: 3m, for: 20s, every: 10m}
              - {drill: held-snapshot, at: 6m, for: 6m, table: stock}
              - {sql: "ALTER ROLE a PASSWORD 'x' /* c */", undo: SELECT $a$b$a$, at: 15m, for: 1s}
              - {command: 'echo 1', name: Backup, at: 0}
            """);
    private static final List<String> EXPERIMENTS = List.of(
            "experiment: {kind: repeats, repeats: 2, name: a b, data: same, vacuumFull: true}",
            "experiment:\n  kind: sweep\n  sweep:\n    workload.clients: [1, 2]\n",
            """
            experiment:
              kind: matrix
              repeats: 2
              maxRegression: [5%]
              matrix:
                target.managed.settings.max_wal_size: [64MB, 1GB]
            """,
            "experiment: {kind: search}\nworkload: {duration: 5m}");
    private static final List<String> ASSIGNMENTS = List.of(
            "workload.clients=8\nworkload.duration=2.5 hours\nguard.minFree=1GiB\nlimits.minTps=null",
            "workload.weights={newOrder: 1, payment: 2}\nalerts.silence=['* on a*b']\nserver.connector.port=0",
            "target.managed.settings.auto_explain.log_analyze=on\nlogging.loggers.io.pgsoak=${B:-DEBUG}");
    private static final List<String> PROPERTIES = List.of("""
            // Version 5
            db=postgres
            driver=org.postgresql.Driver
            conn=jdbc:postgresql://db1:5432/test?ssl=true&other=1
            user=me
            password=a\\u0041\\\\b
            warehouses=2
            terminals=4
            runMins=0
            runTxnsPerTerminal=10
            limitTxnsPerMin=6000
            useStoredProcedures=false
            newOrderWeight=45
            paymentWeight=43
            orderStatusWeight=4
            deliveryWeight=4
            stockLevelWeight=4
            """, """
            conn: jdbc:postgresql:test
            warehouses=3
            sutThreads=4
            runMins=5
            rampupMins=2
            rampupTerminalMins=1
            terminalMultiplier=2
            keyingTimeMultiplier=0.1
            thinkTimeMultiplier=0.1
            application=Generic
            """);
    private static final List<String> XML = List.of("""
            <?xml version="1.0"?>
            <parameters><type>POSTGRES</type><url>jdbc:postgresql://db1/a?b=c&amp;ssl=true</url>
            <password><![CDATA[x]]></password><isolation>TRANSACTION_SERIALIZABLE</isolation>
            <scalefactor>2.5</scalefactor><terminals bench="tpcc">7</terminals><randomSeed>1</randomSeed>
            <works><work><warmup>3</warmup><time>90</time><rate>100</rate><weights>1,0</weights></work></works>
            <transactiontypes>
            <transactiontype><name>NewOrder</name><preExecutionWait>900</preExecutionWait></transactiontype>
            <transactiontype><name>Payment</name><postExecutionWait>10</postExecutionWait></transactiontype>
            </transactiontypes></parameters>
            """);
    private static final List<String> SCRIPTS = List.of("""
            -- A transfer
            \\set id random(1, 10 * :n) \\
                + 1
            BEGIN;
            /*+ hint */ UPDATE "t;" SET a = E'\\';', b = $x$;$x$ WHERE id = :id::int AND c ? 'k' \\; SELECT (1);
            SELECT 1 AS one \\gset p_
            \\if :id > 5
            \\sleep 2 ms
            \\elif :p_one
            \\sleep :n us
            \\else
            \\startpipeline
            SELECT a[1\\:2] /* a /* b */ */ FROM t;
            \\endpipeline
            \\endif
            CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END;
            END
            """);
    private static final List<String> EXPRESSIONS = List.of(
            "(1 + :n) * -2 / 3 % 4 << 1 | ~5 # 6 & 7 >> 1",
            "case when :x >= 1.5e0 and not :b is null or 1 <> 2 then pow(2, .5) else ln(exp(sqrt(pi()))) end",
            "random(1, 9) + random_zipfian(1, 100, 1.5) + random_gaussian(-5, 5, 2.5) + random_exponential(0, 9, 3.0)",
            "permute(hash(3), 1000, 7) + hash_fnv1a(1, 2) + least(1, 2.0, abs(-3)) + int(double(mod(7, 2)))");

    private Subjects() {}

    static List<Subject> all() {
        List<Subject> all = new ArrayList<>(List.of(
                Subject.ofText("connection", 200, URLS, Subjects::connection),
                Subject.ofText(
                        "quantity",
                        200,
                        List.of("1h 30.5m", "7 days", "1.5 GiB", "25 %", "+1.5e3"),
                        Subjects::quantity),
                Subject.ofText(
                        "set",
                        30,
                        ASSIGNMENTS,
                        text -> use(config(DEFAULTS, tree -> text.lines().forEach(tree::addAssignment)))),
                Subject.ofBytes("yaml", 50, YAML, Subjects::file),
                Subject.ofBytes("schedule", 30, SCHEDULES, Subjects::file),
                Subject.ofBytes("experiment", 20, EXPERIMENTS, Subjects::experiment),
                Subject.ofBytes("benchmarksql-config", 30, PROPERTIES, Subjects::file),
                Subject.ofBytes("benchbase-config", 30, XML, Subjects::file),
                Subject.ofText("pgbench-script", 100, SCRIPTS, Subjects::script),
                Subject.ofText("pgbench-expression", 200, EXPRESSIONS, Subjects::expression),
                Subject.ofText(
                        "masking",
                        50,
                        Stream.of(URLS, SCRIPTS).flatMap(List::stream).toList(),
                        Subjects::mask),
                Subject.ofText(
                        "compare-options",
                        50,
                        List.of("p99=20%\n$0.34"),
                        text -> CompareOptions.parse(
                                text.lines().limit(1).toList(),
                                text.lines().skip(1).toList())),
                Subject.ofText(
                        "perf",
                        30,
                        List.of("postgres\n\t 7f1a memcpy (/lib/libc.so.6)\n\t 55d0 [unknown] (/bin/postgres)\n\n"),
                        text -> StackCounts.ofFolded(
                                StackCounts.ofPerfScript(text.lines()).folded().lines())),
                QuerySubject.of(),
                FrameSubject.of()));
        all.addAll(LogSubjects.all());
        all.addAll(ResultSubjects.all());
        return all;
    }

    /** A run is resumed only if the URL that was stored with it leads to the same place. */
    private static void connection(String text) {
        ConnectionString url = ConnectionString.parse(text, Map.of());
        mustAccept(() -> checkState(
                ConnectionString.parse(url.toString(), Map.of()).place().equals(url.place()), "it has moved"));
    }

    private static void quantity(String text) {
        String key = text.endsWith("%")
                ? "limits.maxVariation"
                : text.endsWith("B")
                        ? "guard.minFree"
                        : Durations.parse(text).map(Format::duration).isEmpty() ? "workload.seed" : "guard.patience";
        ConfigTree tree = new ConfigTree(DEFAULTS, Map.of());
        tree.set(key, text);
        Config unused = new Config(tree.merged(), Map.of());
    }

    private static void file(byte[] content) {
        use(config(DEFAULTS, tree -> ConfigFiles.add(tree, "file", content).ifPresent(ImportedConfig::lines)));
    }

    private static void experiment(byte[] content) {
        Experiment.read(config(EXPERIMENT, tree -> tree.addFile("file", content)), "file")
                .describeLength();
    }

    private static Config config(ObjectNode defaults, Consumer<ConfigTree> changes) {
        ConfigTree tree = new ConfigTree(defaults, ENVIRONMENT);
        changes.accept(tree);
        return new Config(tree.merged(), ENVIRONMENT);
    }

    /** What has been accepted is printed, stored with a run, and read back to judge that and to resume it. */
    private static void use(Config config) {
        Workloads.of(config);
        mustAccept(() -> {
            ObjectNode stored = config.masked();
            Yaml.write(stored);
            VerdictSettings.stored(stored.toString());
            checkState(config.asksFor(stored), "it would not resume its own run");
            config.resuming(stored);
            config.schedule().actions().forEach(action -> action.describe());
            for (long second = 0; second < 1L << 30; second = 3 * second + 1) {
                checkState(config.schedule().rateAt(second, 1) > 0, "no rate in second %s", second);
            }
        });
    }

    private static void script(String text) {
        for (ScriptCommand step : PgbenchScript.parse("file", text).steps()) {
            if (step instanceof ScriptCommand.Send send) {
                send.sql().filled(scope());
            }
        }
    }

    private static void expression(String text) {
        try {
            Values.text(ExpressionParser.parse(text, new HashSet<>()).evaluate(scope()));
        } catch (ScriptException e) {
            throw SoakException.badInput(e.getMessage(), "");
        }
    }

    private static Variables scope() {
        return new Variables(Map.of("n", 3L, "x", "2.5", "b", "yes", "default_seed", 1L), new SplittableRandom(1));
    }

    private static void mask(String text) {
        Format.oneLine(Secrets.mask(text));
        Secrets.maskStatement(text);
        Secrets.maskEchoes(text, text);
    }

    private static void mustAccept(Runnable work) {
        try {
            work.run();
        } catch (SoakException e) {
            throw new IllegalStateException("accepted at first, and then refused: " + e.problem(), e);
        }
    }
}
