package io.pgsoak.diagnosis.detect;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checkpoints every other second, each followed by an image of every page that is touched. */
class WalRoomTest {
    private static final double MB = 0x1p20;

    @TempDir
    Path directory;

    private String advice(double imagesASecond, double freeBytes) {
        try (Simulation simulation = new Simulation(directory, "workload.duration=10m")) {
            simulation.run(
                    200,
                    second -> 400,
                    second -> List.of(
                            new Reading(Metric.TARGET_UP.of(), 1),
                            new Reading(Metric.CHECKPOINTS.of("timed"), 0),
                            new Reading(Metric.CHECKPOINTS.of("requested"), Math.floorDiv(second, 2)),
                            new Reading(Metric.CHECKPOINT_TIMEOUT_SECONDS.of(), 3600),
                            new Reading(Metric.MAX_WAL_SIZE_BYTES.of(), 100 * MB),
                            new Reading(Metric.WAL_BYTES.of(), 25 * MB * second),
                            new Reading(Metric.WAL_RECORDS.of(), 8000.0 * second),
                            new Reading(Metric.WAL_FULL_PAGE_IMAGES.of(), imagesASecond * second),
                            new Reading(Metric.DATABASE_SIZE_BYTES.of(), 600 * MB),
                            new Reading(Metric.DISK_FREE_BYTES.of("data"), freeBytes)));
            assertThat(simulation.alerts()).extracting(Alert::name).containsExactly(AlertName.CHECKPOINTS_FORCED);
            return simulation.alerts().get(0).diagnosis().advice();
        }
    }

    @Test
    void theImagesThatTheCheckpointsCauseAreNotCountedOn() {
        // 1 MB a second for an hour and 600 MB of images, times 1.9 and the margin.
        assertThat(advice(24 * 128, 1e12)).startsWith("Raise max_wal_size to 10GB.");
    }

    @Test
    void walWithoutImagesCountsWhole() {
        assertThat(advice(0, 1e12)).startsWith("Raise max_wal_size to 209GB.");
    }

    @Test
    void halfOfTheFreeSpaceIsLeft() {
        assertThat(advice(0, 76 * 1024 * MB)).contains("209GB, but only 76 GB is free. Raise it to 38GB");
    }

    @Test
    void aFullDiskIsNotToBeGivenMoreWal() {
        assertThat(advice(0, 500 * MB)).contains("a larger disk").doesNotContain("Raise");
    }
}
