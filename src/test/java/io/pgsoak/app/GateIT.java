package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.config.Yaml;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.Shell;
import io.pgsoak.testing.Simulation;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The exit statuses and files that CI goes by. */
class GateIT {
    private static final String GREEN = "<testsuite name=\"pgsoak\" tests=\"0\"/>";

    @TempDir
    Path directory;

    /** Runs the example's steps that call pgsoak as GitHub would, and returns their exit statuses. */
    private List<Integer> workflow(Map<String, String> changed) throws Exception {
        JsonNode job = Yaml.parse("example", Files.readAllBytes(Path.of("examples/github-actions.yml")))
                .at("/jobs/soak");
        Map<String, String> environment = new HashMap<>(System.getenv());
        job.path("env")
                .properties()
                .forEach(variable ->
                        environment.put(variable.getKey(), variable.getValue().asText()));
        environment.putAll(changed);
        environment.putAll(Map.of(
                "PATH",
                Path.of("").toAbsolutePath() + ":" + System.getenv("PATH"),
                "JAVA_OPTS",
                "-XX:TieredStopAtLevel=1",
                "RUNNER_TEMP",
                directory.toString(),
                "GITHUB_SHA",
                "c0ffee",
                "GITHUB_STEP_SUMMARY",
                Files.writeString(directory.resolve("summary.md"), "").toString()));
        List<Integer> statuses = new ArrayList<>();
        for (JsonNode step : job.path("steps")) {
            boolean due = statuses.stream().allMatch(status -> status == 0)
                    || step.path("if").asText().equals("always()");
            if (due && step.path("run").asText().startsWith("pgsoak ")) {
                statuses.add(Shell.run(
                                directory,
                                environment,
                                "bash",
                                "-e",
                                "-c",
                                step.path("run").asText())
                        .status());
            }
            if (due && step.path("uses").asText().startsWith("actions/upload-artifact")) {
                assertThat(step.at("/with/path").asText().lines())
                        .contains("junit.xml")
                        .allSatisfy(file -> assertThat(directory.resolve(file)).isNotEmptyFile());
            }
        }
        return statuses;
    }

    @Test
    void theExampleReportsWhetherTheGateFailsOrNot() throws Exception {
        try {
            assertThat(workflow(Map.of("DURATION", "3s", "MAX_P99", "1m", "MAX_STALL", "1m")))
                    .containsExactly(0, 0);
            assertThat(directory.resolve("summary.md")).content().containsIgnoringCase("inconclusive");
            assertThat(directory.resolve("junit.xml"))
                    .content()
                    .contains("failures=\"0\" errors=\"0\"", "c0ffee", "maxP99ByType.new_order");

            assertThat(workflow(Map.of("MAX_STALL", "1ms"))).containsExactly(1, 0);
            assertThat(directory.resolve("summary.md"))
                    .content()
                    .containsIgnoringCase("unsustainable")
                    .contains("maxStall");
            assertThat(directory.resolve("junit.xml"))
                    .content()
                    .contains("<failure", "limits.maxStall could no longer be met");
        } finally {
            TestServer.deleteServerIn(directory.resolve("soak"));
        }
    }

    @Test
    void whatIsUnknownFailsOnlyIfThatIsAskedForAndIsAlwaysSaid() throws Exception {
        try (Simulation run =
                new Simulation(Files.createDirectory(directory.resolve("var")), "limits.maxBloatGrowth=1MB")) {
            run.run(5, second -> 100).finish(null);
        }
        Pgsoak plain = Pgsoak.run(directory, "report");
        assertThat(plain.exitStatus()).isZero();
        assertThat(plain.err()).contains("limits.maxBloatGrowth = 1 MB cannot be checked");
        for (String what : List.of("inconclusive", "unchecked-limit")) {
            Pgsoak strict = Pgsoak.run(directory, "report", "--json", "--fail-on", what, "--junit=junit.xml");
            assertThat(strict.json(1).path("verdict").asText()).isEqualTo("inconclusive");
            assertThat(strict.err())
                    .startsWith("pgsoak: Failed by --fail-on " + what + ". ")
                    .hasLineCount(1);
            assertThat(directory.resolve("junit.xml")).content().contains("<failure");
        }
    }

    @Test
    void aRunThatCannotBeDoneLeavesNoGreenFile() throws Exception {
        Path junit = Files.writeString(directory.resolve("junit.xml"), GREEN);
        String missing = TestServer.shared().database("missing").url();
        assertThat(Pgsoak.run(directory, "run", "--port=0", "--url=" + missing, "--junit=junit.xml")
                        .exitStatus())
                .isEqualTo(3);
        assertThat(junit).content().contains("errors=\"1\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --junit=absent/junit.xml                 | Cannot write
            --junit=notes.txt                        | is not a JUnit file
            --junit=var/postgres/standby.signal      | is not a JUnit file
            --fail-on=never                          | takes inconclusive or unchecked-limit
            --set=limits.maxP99ByType.neworder=50ms  | Did you mean new_order?
            """)
    void aMistakeIsRefusedBeforeTheRun(String argument, String message) throws Exception {
        Path notes = Files.writeString(directory.resolve("notes.txt"), "Mine.");
        Pgsoak refused = Pgsoak.run(directory, "run", "--port=0", "--duration=1s", "--rate=20", argument);
        assertThat(refused.exitStatus()).isEqualTo(2);
        assertThat(refused.err()).contains(message);
        assertThat(directory.resolve("var")).doesNotExist();
        assertThat(notes).hasContent("Mine.");
    }
}
