package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.os.Program;
import io.pgsoak.testing.Pgsoak;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples, cut short, through the launcher. */
@Tag("long")
class ExperimentIT {
    @TempDir
    Path directory;

    @Test
    void aSweepIsKilledAndResumed() throws Exception {
        try (Pgsoak first = start("sweep.yml", "--set=workload.scale=1")) {
            first.awaitLog("Step 3 of 5").signal("KILL").exitStatus();
        }
        try (Pgsoak second = start("sweep.yml", "--set=workload.scale=1")) {
            JsonNode report = second.json(0);

            assertThat(second.err()).contains("resumes").doesNotContain("Step 2 of 5");
            assertThat(report.at("/sweep/points").findValuesAsText("value")).containsExactly("1", "2", "4", "16", "50");
            assertThat(report.at("/sweep/scalability/singleTps").asDouble()).isPositive();

            try (Pgsoak again = start("sweep.yml", "--set=workload.scale=1", "--report", "--ascii=mail.txt")) {
                assertThat(again.json(0)).isEqualTo(report);
                assertThat(Files.readAllLines(directory.resolve("mail.txt")))
                        .allMatch(line -> line.matches("[ -~]{0,72}"))
                        .contains("Points", "Steps", "Setup");
            }
        }
    }

    @Test
    void twoVersionsAreCompared() throws Exception {
        assumeTrue(Program.onPath("micromamba").isPresent(), "Other versions are fetched with micromamba.");
        try (Pgsoak run = start("matrix-versions.yml", "--set=experiment.repeats=1")) {
            assertThat(run.json(0).at("/comparison/differences").toString()).contains("13.", "18.");
        }
    }

    @Test
    void twoSettingsAreComparedWithProfilesOrAReasonWhyNot() throws Exception {
        try (Pgsoak run = start("matrix-wal.yml", "--set=experiment.repeats=1")) {
            JsonNode report = run.json(0);

            assertThat(report.at("/comparison/differences").toString()).contains("max_wal_size");
            if (report.at("/profiles/unavailable").isEmpty()) {
                assertThat(directory
                                .resolve("var/experiments")
                                .resolve(report.get("id").asText())
                                .resolve(report.at("/profiles/differences/0/file")
                                        .asText()))
                        .content()
                        .contains("PostgresMain");
            } else {
                assertThat(report.at("/profiles/unavailable/0").asText())
                        .containsPattern("(?i)not installed|access|permi|paranoid setting");
            }
        }
    }

    @Test
    void repeatsGrowTheSameData() throws Exception {
        try (Pgsoak run = start("repeats.yml", "--set=experiment.repeats=2")) {
            JsonNode steps = run.json(0).get("steps");

            assertThat(steps.at("/1/space/startBytes").asLong())
                    .isGreaterThan(steps.at("/0/space/startBytes").asLong());
            assertThat(run.err()).containsOnlyOnce("fits in the server's memory");
        }
    }

    @Test
    void aScheduleSetsTheRate() throws Exception {
        try (Pgsoak run = start("schedule.yml")) {
            assertThat(run.json(0).at("/steps/0/throughput/tps").asDouble()).isBetween(4.0, 9.0);
        }
    }

    private Pgsoak start(String example, String... more) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "experiment",
                Path.of("examples", example).toAbsolutePath().toString(),
                "--json",
                "--port=0",
                "--duration=5s",
                "--warehouses=1"));
        arguments.addAll(List.of(more));
        return Pgsoak.start(directory, arguments.toArray(String[]::new));
    }
}
