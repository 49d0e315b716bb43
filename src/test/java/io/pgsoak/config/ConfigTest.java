package io.pgsoak.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.app.Defaults;
import io.pgsoak.load.Workloads;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Json;
import io.pgsoak.testing.Configs;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
    private static Config parse(byte[] content, Map<String, String> environment) {
        ConfigTree tree = new ConfigTree(Defaults.tree(), environment);
        tree.addFile("my.yml", content);
        return new Config(tree.merged(), environment);
    }

    private static Config parse(String yaml) {
        return parse(yaml.getBytes(UTF_8), Map.of("SECRET", "a\"b: #c${X}"));
    }

    private static void assertRefused(Runnable attempt, String expected) {
        assertThatThrownBy(attempt::run).isInstanceOfSatisfying(SoakException.class, error -> {
            assertThat(error.kind()).isEqualTo(SoakException.Kind.BAD_INPUT);
            assertThat(error.problem() + " " + error.hint()).contains(expected).doesNotContain("hunter2");
        });
    }

    @Test
    void theDefaultRun() {
        Config config = Configs.of();
        assertThat(config.load())
                .isEqualTo(new LoadConfig(
                        "tpcc", 4, null, Duration.ofMinutes(10), null, null, null, Duration.ZERO, Duration.ZERO, null));
        assertThat(config.sampling().interval()).hasSeconds(5);
        assertThat(config.target().url()).isNull();
        assertThat(Workloads.withData(config).schema().size()).isEqualTo("2 warehouses");
    }

    @Test
    void aLabelIsOneShortLineAndNoSetting() {
        Config labelled = Configs.of("label= before the patch ");
        assertThat(labelled.masked().path("label").asText()).isEqualTo("before the patch");
        assertThat(Configs.of("label=after").asksFor(labelled.masked())).isTrue();
        assertThat(Configs.of("label=").masked().path("label").isNull()).isTrue();
        assertThat(Configs.of("label=" + "😀".repeat(100))
                        .masked()
                        .path("label")
                        .asText())
                .hasSize(200);
        assertRefused(() -> Configs.of("label=" + "x".repeat(101)), "one line of up to 100 characters");
        assertRefused(() -> Configs.of("label=a\u001b[2J"), "no control character");

        JsonNode asked = labelled.withLoad(JsonNodeFactory.instance.objectNode().put("label", "second"))
                .masked();
        assertThat(asked.findValuesAsText("label")).containsExactly("second");
    }

    @Test
    void aLimitThatCouldNeverBeCheckedIsRefused() {
        assertRefused(() -> Configs.of("limits.maxQuery.queue=1"), "'queue', which is no query in sampling.queries");
        assertRefused(
                () -> Configs.of("sampling.queries.queue=SELECT 1", "limits.minQuery.qeue=1"), "Did you mean queue?");
        assertRefused(
                () -> Configs.of("sampling.queries.q=SELECT 1", "limits.minQuery.q=2", "limits.maxQuery.q=1"),
                "limits.minQuery.q cannot be '2'");
        assertRefused(() -> Configs.of("limits.maxP99ByType.payment=5"), "a duration with its unit");
        assertRefused(() -> Configs.of("limits.maxP99ByType=5ms"), "a group of keys");
        assertRefused(() -> Configs.of("workload.type=none", "limits.maxStall=1s"), "limits.maxStall is set, but");
    }

    @Test
    void aResumedRunHasItsOwnLimitsAndTheirQueries() {
        Config first = Configs.of("sampling.queries.q=SELECT 1", "limits.maxQuery.q=1", "limits.failFast=true");
        ObjectNode stored = first.masked();
        stored.withObjectProperty("limits").remove("maxErrors");
        Config resumed = Configs.of("limits.maxErrors=0").resuming(stored);
        assertThat(resumed.limits()).isEqualTo(first.limits());
        assertThat(resumed.sampling().queries()).isEqualTo(Map.of("q", "SELECT 1"));
    }

    @Test
    void theOptionsThatAnEarlierReleaseStoredAreMasked() {
        assertThat(Secrets.maskStoredOptions(
                        "{\"url\":\"postgresql://db1:5432/d?options=-c%20a.key%3Dhunter2&sslmode=require\"}"))
                .isEqualTo("{\"url\":\"postgresql://db1:5432/d?options=****&sslmode=require\"}");
    }

    @Test
    void aRunThatWasStoredBeforeAKeyExistedIsResumedAndJudged() {
        Config config = Configs.of("target.pricePerHour=1.25", "otlp.url=http://localhost:4318");
        ObjectNode stored = Configs.of().masked().without("otlp");
        stored.withObjectProperty("target").remove("pricePerHour");
        assertThat(config.asksFor(stored)).isTrue();
        assertThat(config.resuming(stored).masked().at("/target/pricePerHour").doubleValue())
                .isEqualTo(1.25);
        assertThat(VerdictSettings.stored(stored.toString())).isEqualTo(config.verdictSettings());
    }

    @ParameterizedTest
    @CsvSource({"30s,20", "10m,100", "7d,600", "forever,600"})
    void theWindowIsASixthOfTheRunWithinLimits(String duration, int seconds) {
        assertThat(Configs.of("workload.duration=" + duration).alerts().window())
                .hasSeconds(seconds);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            workload.warehoses=3                     | Did you mean workload.warehouses?
            clients=3                                | Did you mean workload.clients?
            worklod.rate=3                           | Did you mean workload.rate?
            data_dir=x                               | Did you mean dataDir?
            workload.clients=0                       | workload.clients cannot be '0'
            workload.clients=2.5                     | a whole number from 1 to 10000
            workload.rate=1,5                        | with a point for decimals
            workload.rate=NaN                        | workload.rate cannot be 'NaN'
            workload.duration=10                     | a duration with its unit
            workload.duration=1.5s                   | a whole number of seconds
            workload.duration=99999999d              | workload.duration cannot be
            workload.type=tpch                       | It must be ingest, insert, pgbench, tpcc or none
            workload.homeWarehouse=x                 | auto or fixed or roaming
            workload.weights.payment=-1              | workload.weights.payment cannot be '-1'
            workload=3                               | It must be a group of keys
            workload.clients.more=3                  | cannot be a group of keys
            target.schema=pg_x                       | does not begin with pg_
            target.pricePerHour=0                    | a number from 0.0001 to 1000000
            target.pricePerHour=$2                   | target.pricePerHour cannot be '$2'
            target.managed.settings.port=1           | cannot be set
            target.url=${NOT_SET}                    | the environment variable NOT_SET
            sampling.bloatBudget=5                   | a size with its unit
            target.managed.memory=64MB               | from 128 MB to 64 TB
            sampling.queries.a b=SELECT 1            | is not a name for a gauge
            server.type=default                      | It must be simple
            server.connector.port=70000              | from 0 to 65535
            postgres://me:hunter2@host/db            | is not KEY=VALUE
            """)
    void aBadSettingNamesItsKeyAndTheFix(String assignment, String expected) {
        assertRefused(() -> Workloads.of(Configs.of(assignment)), expected);
    }

    @Test
    void aBadFileNamesItsLineWithoutShowingIt() {
        assertRefused(() -> parse("target:\n  url: postgres://me:hunter2@h/d: x\n"), "my.yml, line 2");
        assertRefused(() -> parse("workload:\n\tclients: 3\n"), "my.yml, line 2");
        assertRefused(() -> parse("dataDir: a\ndataDir: b\n"), "Duplicate field 'dataDir'");
        assertRefused(() -> parse("dataDir: &d a\ntarget: {schema: *d}\n"), "aliases");
        assertRefused(() -> parse("dataDir: a\n---\ndataDir: b\n"), "more than one");
        assertRefused(() -> parse("password=hunter2\n"), "does not hold YAML keys");
        assertRefused(() -> parse("logging: " + "[".repeat(100)), "my.yml");
        assertRefused(() -> parse("#".repeat(ConfigTree.MAX_FILE_BYTES + 1)), "larger than 1 MB");
        assertRefused(() -> parse(new byte[] {'a', ':', ' ', (byte) 0xE9, '\n'}, Map.of()), "Save it as UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileAsWindowsSavesItReadsLikeACleanOne(String charset) {
        Config config = parse(
                "\uFEFFdataDir: größe\r\nworkload:\r\n  clients: 7  \r\n".getBytes(Charset.forName(charset)), Map.of());
        assertThat(config.dataDir()).isEqualTo("größe");
        assertThat(config.load().clients()).isEqualTo(7);
    }

    @Test
    void anEmptyFileOrGroupChangesNothing() {
        assertThat(parse("").masked()).isEqualTo(Configs.of().masked());
        assertThat(parse("workload:\n#  clients: 3\n").masked())
                .isEqualTo(Configs.of().masked());
    }

    @Test
    void serverSettingsStayAsTheyWereWritten() {
        Config config = parse(
                "target.managed.settings:\n  fsync: off\n  pg_stat_statements.track: all\n  autovacuum_vacuum_scale_factor: 0.0001\n  cluster_name: ${SECRET}\n");
        assertThat(config.target().settings())
                .containsOnly(
                        entry("fsync", "off"),
                        entry("pg_stat_statements.track", "all"),
                        entry("autovacuum_vacuum_scale_factor", "0.0001"),
                        entry("cluster_name", "a\"b: #c${X}"));
    }

    @Test
    void aListReplacesTheDefaultOne() {
        assertThat(parse("logging:\n  appenders: [{type: file}]\n")
                        .dropwizard()
                        .at("/logging/appenders")
                        .toString())
                .isEqualTo("[{\"type\":\"file\"}]");
    }

    @Test
    void effectiveSettingsHaveTheirTypesAndNoSecret() {
        JsonNode shown = Configs.of(
                        "workload.clients=8",
                        "workload.rate=200",
                        "workload.duration=7d",
                        "target.url=host=h password='hunter2 x' sslpassword=hunter2",
                        "server.connector.keyStorePassword=hunter2")
                .masked();
        assertThat(Json.write(shown))
                .doesNotContain("hunter2")
                .contains("\"clients\" : 8,", "\"rate\" : 200,", "\"duration\" : \"7d\"");
    }

    @Test
    void theServersSettingsAndStatementsLoseTheirSecrets() {
        assertThat(Secrets.maskSetting("archive_command", "upload --key hunter2 %p"))
                .isEqualTo("****");
        assertThat(Secrets.maskSetting("primary_conninfo", "host=a password='hunter2' user=b"))
                .isEqualTo("host=a password=**** user=b");
        assertThat(Secrets.maskStatement("alter role a /* don't log */ password 'hunter2'"))
                .isEqualTo("alter role ...");
        assertThat(
                        Secrets.maskStatement(
                                "/* hunter2 /* it's */ hunter2 */ CALL \"o'p\"($1, -- don't\n E'a\\'hunter2', $x$hunter2$x$, $2, 'cut hunter2"))
                .isEqualTo("CALL \"o'p\"($1, '****', '****', $2, '****'");
    }

    @Test
    void maskingALongTextTakesOnePass() {
        String schemes = "://:".repeat(250_000);
        assertThat(Secrets.mask("a://me:hunter2@h " + schemes)).isEqualTo("a://me:****@h " + schemes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            workload: {rate: 1e999}            | workload.rate cannot be 'Infinity'
            workload: {duration: .inf}         | my.yml, line 1: a number or an escape cannot be read
            target: {logFile: "a\\0"}        | target.logFile has a NUL
            target: {url: "${file:hunter2\\0}"} | target.url has a NUL
            """)
    void valuesThatYamlAllowsAndNothingCanUseAreRefused(String yaml, String expected) {
        assertRefused(() -> parse(yaml), expected);
    }

    @Test
    void whateverWasAcceptedCanBeReadBackFromTheRun() {
        Config config = Configs.of("sampling.queries.odd=SELECT length('\177')");
        assertThat(VerdictSettings.stored(config.masked().toString())).isEqualTo(config.verdictSettings());
    }

    @Test
    void aResumedRunKeepsItsLoad() {
        JsonNode stored = Json.read(Configs.of("workload.rate=200", "target.url=postgres://me:old@h/d")
                .masked()
                .toString());
        Config now = Configs.of("target.url=postgres://me:new@h:5432/d");
        assertThat(now.hasTargetOf(stored)).isTrue();
        assertThat(now.asksFor(stored)).isFalse();
        assertThat(now.resuming(stored).asksFor(stored)).isTrue();
        assertThat(now.resuming(stored).target().url().password()).isEqualTo("new");
        assertThat(Configs.of("target.url=postgres://h/other").hasTargetOf(stored))
                .isFalse();
        assertThat(Configs.of().hasTargetOf(stored)).isFalse();
    }
}
