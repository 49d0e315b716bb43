package io.pgsoak.report.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Latency;
import io.pgsoak.model.Tick;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailuresTest {
    @TempDir
    Path directory;

    private Side side(String name, int failed, int micros) throws IOException {
        Latency latency = Simulation.latency(100, micros);
        try (Simulation run = new Simulation(Files.createDirectory(directory.resolve(name)), "workload.rate=100")) {
            run.play(
                    60,
                    (at, second) -> Simulation.tick(
                            at, latency, new Tick.Operation("payment", 100 - failed, 0, failed, 0, latency)),
                    second -> List.of());
            return new Side(name, List.of(run.read(ComparedRun::of)));
        }
    }

    @Test
    void failingQuicklyIsNoBetterLatency() throws IOException {
        Side base = side("base", 0, 10_000);
        assertThat(Comparer.compare(List.of(base, side("quick", 0, 5000)), CompareOptions.NONE)
                        .conclusion())
                .contains("50% lower latency p99");
        assertThat(Comparer.compare(List.of(base, side("failing", 80, 5000)), CompareOptions.NONE)
                        .conclusion())
                .contains("many transactions failed")
                .doesNotContain("lower latency", "better in latency");
    }
}
