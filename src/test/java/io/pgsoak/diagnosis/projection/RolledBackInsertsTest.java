package io.pgsoak.diagnosis.projection;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolledBackInsertsTest {
    private static final String TABLE = "public.t";

    /** A table into which 40 rows a second are inserted. Each ANALYZE leaves its count of live rows off by hundreds. */
    @ParameterizedTest
    @CsvSource({"0, true", "40, false"})
    void onlyRowsThatStayMakeATableGrow(int kept, boolean level, @TempDir Path directory) {
        Simulation.Server server = second -> {
            double bytes = 800.0 * (3000 + kept * second);
            return List.of(
                    new Reading(Metric.DATABASE_SIZE_BYTES.of(), 8e6 + bytes),
                    new Reading(Metric.RELATION_SIZE_BYTES.of(TABLE, "table"), bytes),
                    new Reading(Metric.LIVE_ROWS.of(TABLE), 3000 + kept * second + 175 * (second / 20 % 3)),
                    new Reading(Metric.DEAD_ROWS.of(TABLE), (40 - kept) * (second % 20)),
                    new Reading(Metric.AUTOVACUUMS.of(TABLE), Math.floorDiv(second, 20)),
                    new Reading(Metric.ROWS_INSERTED.of(TABLE), 40 * second));
        };
        try (Simulation run = new Simulation(directory, "workload.duration=2m")) {
            long bytes = run.run(70, second -> 40, server.orHealthy())
                    .summary()
                    .projection()
                    .bytes();
            assertThat(bytes < 100_000_000).as("%s bytes on day 30", bytes).isEqualTo(level);
        }
    }
}
