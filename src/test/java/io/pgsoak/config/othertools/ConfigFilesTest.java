package io.pgsoak.config.othertools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pgsoak.app.Defaults;
import io.pgsoak.config.Config;
import io.pgsoak.config.ConfigTree;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.load.Workloads;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFilesTest {
    private static final String LARGE = """
            // The settings of a large run \\
            db=postgres
            driver=org.postgresql.Driver
            conn=jdbc:postgresql://localhost:5432/bench?batchMode=on&sslmode=disable
            user=tester
            password=hunter2 &=%+@/?${HOME}$${x}\u00e9
            warehouses=500
            loadWorkers=16
            terminals=128
            runTxnsPerTerminal=100000
            runMins=0
            limitTxnsPerMin=300000
            terminalWarehouseFixed=true
            newOrderWeight=45
            paymentWeight=43
            orderStatusWeight=4
            deliveryWeight=4
            stockLevelWeight=4
            resultDirectory=out
            """;

    private static final String SIX = """
            warehouses=20
            sutThreads=6
            monkeys=2
            application=PostgreSQLStoredProc
            runMins=60
            rampupMins=10
            rampupTerminalMins=4
            keyingTimeMultiplier=0.1
            thinkTimeMultiplier=0.5
            terminalMultiplier=3
            paymentWeight=43.1
            orderStatusWeight=4.1
            deliveryWeight=4.1
            stockLevelWeight=4.1
            """;

    private static final String XML = """
            <?xml version="1.0" encoding="UTF-8"?>
            <parameters>
              <type>POSTGRES</type>
              <url>jdbc:postgresql:bench</url>
              <username>tester</username>
              <password>hunter2&amp;${HOME}</password>
              <scalefactor>3.5</scalefactor>
              <terminals>9</terminals>
              <terminals bench="tpcc">7</terminals>
              <works>
                <work arrival="poisson"><warmup>30</warmup><time>90</time><rate>unlimited</rate><weights>70, 30</weights></work>
                <work><time>5</time><weights>70.0,30</weights></work>
              </works>
              <transactiontypes>
                <transactiontype><name>Payment</name><preExecutionWait>1500</preExecutionWait></transactiontype>
                <transactiontype><name>NewOrder</name><preExecutionWait>9000</preExecutionWait></transactiontype>
              </transactiontypes>
            </parameters>
            """;

    private record Read(Config config, Optional<ImportedConfig> translation) {
        /** The values of some keys under {@code workload}. */
        String workload(String keys) {
            return Arrays.stream(keys.split(" "))
                    .map(key -> config.masked().at("/workload/" + key).asText())
                    .collect(Collectors.joining(" "));
        }

        String shown() {
            return config.masked() + " " + translation.orElseThrow().lines();
        }
    }

    private static Read read(byte[] content, String... assignments) {
        ConfigTree tree = new ConfigTree(Defaults.tree(), Map.of("HOME", "/home"));
        Optional<ImportedConfig> translation = ConfigFiles.add(tree, "settings", content);
        Arrays.stream(assignments).forEach(tree::addAssignment);
        Config config = new Config(tree.merged(), Map.of());
        Workloads.of(config);
        return new Read(config, translation);
    }

    private static Read read(String text, String... assignments) {
        return read(text.getBytes(UTF_8), assignments);
    }

    @Test
    void aLargeRunTranslatesExactly() {
        Read read = read(LARGE);
        assertThat(read.workload("warehouses clients transactions rate duration loadWorkers"))
                .isEqualTo("500 128 12800000 5000 forever 16");
        assertThat(read.workload(
                        "growth homeWarehouse storedProcedures weights/newOrder weights/payment weights/delivery"))
                .isEqualTo("standard fixed false 45 43 4");
        assertThat(read.config.target().url())
                .isEqualTo(new ConnectionString(
                        List.of(new ConnectionString.Address("localhost", 5432)),
                        "bench",
                        "tester",
                        "hunter2 &=%+@/?${HOME}$${x}\u00e9",
                        Map.of("sslmode", "disable")));
        assertThat(read.translation.orElseThrow().unused()).containsExactly("resultDirectory", "conn/batchMode");
        assertThat(read.shown()).contains("workload.rate = 5000").doesNotContain("hunter2");
    }

    @Test
    void laterSettingsOverrideTheFile() {
        assertThat(read(LARGE, "workload.duration=1h", "workload.rate=null").workload("duration transactions rate"))
                .isEqualTo("1h null null");
    }

    @Test
    void anAbsentKeyMeansWhatItMeansInThatVersion() {
        String keys = "homeWarehouse storedProcedures rate weights/payment";
        assertThat(read("terminals=2\nrunMins=1\nlimitTxnsPerMin=0").workload(keys))
                .isEqualTo("fixed false null 43.47826");
        assertThat(read("db=postgres\nlimitTxnsPerMin=90").workload(keys)).isEqualTo("roaming false 1.5 43.47826");
        assertThat(read("runMins: 1\nuseStoredProcedures TRUE").workload(keys)).isEqualTo("roaming true null 43.47826");
    }

    @Test
    void versionSixHasThinkingTerminalsAndItsRampUpComesOnTop() {
        Read read = read(SIX);
        assertThat(
                        read.workload(
                                "clients terminals keyingTime thinkTime duration warmUp rampUp storedProcedures weights/newOrder"))
                .isEqualTo("6 600 0.1 0.5 60m 10m 4m true 44.6");
        assertThat(read.config.load().duration()).isEqualTo(Duration.ofMinutes(70));
        assertThat(read.translation.orElseThrow().unused()).containsExactly("monkeys");
    }

    @Test
    void benchBasesWeightsGoByItsTransactionTypes() {
        Read read = read(XML);
        assertThat(read.workload("warehouses clients terminals isolation rate keyingTime thinkTime"))
                .isEqualTo("3 7 7 serializable null 0.5 0");
        assertThat(read.workload("weights/newOrder weights/payment weights/delivery"))
                .isEqualTo("30 70 0");
        assertThat(read.config.load().duration()).isEqualTo(Duration.ofSeconds(125));
        assertThat(read.config.target().url().place()).isEqualTo("localhost:5432/bench");
        assertThat(read.config.target().url().password()).isEqualTo("hunter2&${HOME}");
        assertThat(read.translation.orElseThrow().unused()).containsExactly("terminals[2]", "works/work[1]/@arrival");
        assertThat(read.shown()).doesNotContain("hunter2");
    }

    @Test
    void benchBasesPhasesRunOneAfterAnother() {
        String phase = "<work><warmup>%d</warmup><time>%d</time><rate>%d</rate><weights>45,43,4,4,4</weights></work>";
        Config config = read("<parameters><works>" + phase.formatted(10, 60, 100) + phase.formatted(5, 30, 1000)
                        + phase.formatted(0, 20, 100) + "</works></parameters>")
                .config;

        assertThat(config.load().duration()).isEqualTo(Duration.ofSeconds(125));
        assertThat(LongStream.of(0, 69, 70, 104, 105, 124)
                        .mapToObj(second ->
                                config.schedule().rateAt(second, config.load().rate())))
                .containsExactly(100.0, 100.0, 1000.0, 1000.0, 100.0, 100.0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void filesAsPeopleSaveThemReadLikeCleanOnes(String charset) {
        for (String clean : List.of(LARGE, SIX, XML)) {
            String saved = "\ufeff\r\n" + clean.replace("\n", " \t\r\n");
            Read read = read(saved.getBytes(Charset.forName(charset)));
            assertThat(read.shown()).isEqualTo(read(clean).shown());
            assertThat(read.config.target()).isEqualTo(read(clean).config.target());
        }
    }

    @Test
    void latin1DoesNoHarmInACommentAndIsNamedInAValue() {
        Charset latin = StandardCharsets.ISO_8859_1;
        String plain = "db=postgres\nconn=jdbc:postgresql://db/test\nwarehouses=3\nterminals=2\nrunMins=1\n";

        assertThat(read(("// f\u00fcr mich\n" + plain).getBytes(latin)).shown())
                .isEqualTo(read(plain).shown());
        assertThatThrownBy(() -> read((plain + "password=gr\u00fcn\n").getBytes(latin)))
                .hasMessageContaining("password is not text in UTF-8");
    }

    @Test
    void yamlStaysYaml() {
        assertThat(read("sampling.queries.one: |\n  SELECT 1 WHERE\n  db = 'x'\n").translation)
                .isEmpty();
        assertThatThrownBy(() -> read("warehouses: 5")).hasMessageContaining("Unknown key 'warehouses'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            db=postgres         | db=oracle                     | another database: db is 'oracle'
            jdbc:postgresql://  | jdbc:oracle:thin:me/hunter2@  | another database: conn begins with jdbc:oracle.
            db=postgres         | db="postgres"                 | db cannot be
            org.postgresql      | com.mysql                     | another database: driver is
            runMins=0           | runMins=5                     | are both set
            Terminal=100000     | Terminal=0                    | are both 0
            terminals=128       | terminals=128 // many         | terminals cannot be '128 // many'
            paymentWeight=43    | paymentWeight=43,5            | paymentWeight cannot be
            paymentWeight=43    | paymentWeight=50              | add up to 107
            Fixed=true          | Fixed=yes                     | terminalWarehouseFixed cannot be
            hunter2 &=          | hunter2\\uZ                   | hexadecimal
            POSTGRES            | MYSQL                         | another database: type is 'MYSQL'
            postgresql:bench    | sqlite:bench                  | another database: url begins with jdbc:sqlite.
            <name>Payment       | <name>ReadRecord              | another benchmark
            70, 30              | 70                            | weights cannot be '70'
            70.0,30             | 30,70                         | Phase 2 of its 2 has other weights
            <time>5</time>      | <active_terminals>2</active_terminals> | has other active_terminals
            <time>5</time>      | <time>5</time><rate>9</rate>  | some have a rate and some are unlimited
            <time>5</time>      | <serial>true</serial>         | work[2]/serial cannot be
            <time>5</time>      | <warmup>5</warmup>            | It has no works/work[2]/time
            works>              | phases>                       | It has no <works>
            weights>            | mix>                          | It has no works/work[1]/weights
            unlimited           | disabled                      | rate cannot be 'disabled'
            hunter2&amp;        | &hunter2;                     | broken at line 6
            <parameters>        | <!DOCTYPE p [<!ENTITY e SYSTEM "absent.txt">]><parameters> | reads no DTD
            parameters>         | project>                      | not BenchBase's
            """)
    void whatCannotBeMeantIsRefusedWithoutThePassword(String good, String bad, String cause) {
        String text = (LARGE.contains(good) ? LARGE : XML).replace(good, bad);
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(SoakException.class)
                .hasMessageStartingWith("settings: ")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void filesHaveLimits() {
        assertThatThrownBy(() -> read("<parameters>" + "<a>".repeat(10_000))).hasMessageContaining("XML is broken");
        assertThatThrownBy(() -> read("<parameters>" + "<a/>".repeat(1001) + "</parameters>"))
                .hasMessageContaining("1000 keys");
        assertThatThrownBy(() -> read(LARGE + " ".repeat(1 << 20))).hasMessageContaining("larger than 1 MB");
    }

    @ParameterizedTest
    @CsvSource({"benchmarksql.props, 2 4 10m null 100 null", "think-time.yml, 2 8 30m null null 2000"})
    void theExamplesAreWhatTheySay(String file, String expected) throws IOException {
        Read read = read(Files.readAllBytes(Path.of("examples", file)));
        assertThat(read.workload("warehouses clients duration transactions rate terminals"))
                .isEqualTo(expected);
        assertThat(read.config.target().url()).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "v4.props, 1 1 forever 10 5",
        "v5.props, 1000 200 15m null null",
        "v6.props, 50 16 30m null null",
        "tpcc.xml, 5 50 180s null 10000"
    })
    void realFiles(String file, String expected) throws IOException {
        String folder = System.getProperty("samples", "");
        assumeTrue(!folder.isEmpty(), "-Dsamples is not set");
        assertThat(read(Files.readAllBytes(Path.of(folder, file)))
                        .workload("warehouses clients duration transactions rate"))
                .isEqualTo(expected);
    }

    @Test
    @Tag("long")
    void aSmallFileRuns(@TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        ConnectionString address = database.address();
        Read read = read(Files.readString(Path.of("examples/benchmarksql.props"))
                + "conn=jdbc:postgresql://127.0.0.1:" + database.port() + "/" + address.database() + "\nuser="
                + address.user()
                + "\npassword=" + address.password() + "\nwarehouses=1\nrunMins=0\nrunTxnsPerTerminal=20\n");
        try (LiveSoak soak = new LiveSoak(directory, read.config)) {
            Summary summary = soak.awaitEnd();
            assertThat(summary.transactions()).isEqualTo(80);
            assertThat(summary.errors()).isZero();
            assertThat(summary.consistency().consistent()).isTrue();
        }
    }

    @Test
    void anEmptyFileOfAnotherToolDoesNotStandForTheDefaults() {
        assertThatThrownBy(() -> ConfigFiles.add(new ConfigTree(Defaults.tree(), Map.of()), "tpcc.xml", new byte[0]))
                .hasMessageContaining("tpcc.xml is empty");
    }
}
