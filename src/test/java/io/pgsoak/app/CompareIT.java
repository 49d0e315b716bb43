package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.model.Consistency;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.Simulation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class CompareIT {
    @TempDir
    Path directory;

    @Test
    void aRunFromAnotherMachineIsComparedThroughItsExport() throws Exception {
        record("var", 1000);
        record("elsewhere", 700);

        JsonNode exported = Pgsoak.run(directory, "export", "--data-dir=elsewhere", "--out=slow", "--json")
                .json(0);
        assertThat(exported.get("run").asText()).isEqualTo(Simulation.ID);
        assertThat(directory.resolve("slow/series/throughput_tps.csv")).isNotEmptyFile();

        JsonNode worse = Pgsoak.run(directory, "compare", "latest", "slow", "--max-regression=5%", "--json")
                .json(1);
        assertThat(worse.at("/measures/0/values/1/change").asDouble()).isBetween(-0.31, -0.29);

        Pgsoak better = Pgsoak.run(directory, "compare", "old=slow", "new=latest", "--max-regression=5%");
        assertThat(better.exitStatus()).as(better.err()).isZero();
        assertThat(better.out()).startsWith("Against old, new has 43% higher throughput");

        Pgsoak posted = Pgsoak.run(directory, "compare", "old=slow", "new=latest", "--markdown", "--ascii=mail.txt");
        assertThat(posted.out()).startsWith("# pgsoak comparison\n\nAgainst old, new has 43% higher");
        assertThat(directory.resolve("mail.txt")).content().startsWith("pgsoak comparison\n\nAgainst old, new");

        assertRefused("is left as it is", "compare", "latest", "slow", "--ascii=slow/export.json");
        assertRefused("is not empty", "export", "--out=slow");
        assertRefused("is not an export", "compare", "latest", "elsewhere");
        assertRefused("There is no run 'typo'", "compare", "latest", "typo");
    }

    private void assertRefused(String problem, String... arguments) throws Exception {
        Pgsoak refused = Pgsoak.run(directory, arguments);
        assertThat(refused.exitStatus()).isEqualTo(Exit.BAD_INPUT);
        assertThat(refused.err()).contains(problem);
        assertThat(refused.out()).isEmpty();
    }

    private void record(String dataDir, int tps) throws Exception {
        try (Simulation run = new Simulation(Files.createDirectory(directory.resolve(dataDir)))) {
            run.run(60, second -> tps + second % 3).finish(new Consistency(List.of()));
        }
    }
}
