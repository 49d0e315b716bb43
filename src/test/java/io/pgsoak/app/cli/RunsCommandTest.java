package io.pgsoak.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.report.compare.ListedRun;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunsCommandTest {
    @TempDir
    Path directory;

    private ListedRun run(String... keys) throws IOException {
        try (Simulation run = new Simulation(Files.createTempDirectory(directory, "run"), keys)) {
            return run.run(3, second -> 100).read(ListedRun::new);
        }
    }

    @Test
    void theTableHasRoomForThreeDifferencesAndNoEmptyColumn() throws IOException {
        ListedRun plain = run();
        ListedRun other = run(
                "label=" + "😀".repeat(50),
                "workload.clients=8",
                "workload.rate=50",
                "workload.warehouses=3",
                "workload.growth=standard");
        assertThat(RunsCommand.table(ListedRun.listings(List.of(other, plain))))
                .contains(" " + "😀".repeat(37) + "... ", " 1 ms ", "clients=8, rate=50", "rate=unset", " and 1 more ");
        assertThat(RunsCommand.table(ListedRun.listings(List.of(plain, plain))))
                .contains("p99")
                .doesNotContain("Label", "Differs");
        assertThat(ListedRun.listings(List.of())).isEmpty();
    }
}
