package io.pgsoak.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.SettingChange;
import io.pgsoak.model.Severity;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ten minutes of a simulated server that writes 10 MB of WAL a second. */
class WalCuresTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CHECKPOINTS_FORCED | MAX_WAL_SIZE | max_wal_size=64MB                             | max_wal_size=7GB
            DISK_FILLING       | MAX_WAL_SIZE | max_wal_size=8GB                              | max_wal_size=4096MB
            CHECKPOINT_STALL   | CHECKPOINT   | checkpoint_completion_target=0.1              | checkpoint_completion_target=0.9
            CHECKPOINT_STALL   | CHECKPOINT   | checkpoint_flush_after=0                      | checkpoint_flush_after=256kB
            CHECKPOINT_STALL   | CHECKPOINT   | checkpoint_timeout=30s,max_wal_size=1GB       | checkpoint_timeout=90s,max_wal_size=3GB
            CHECKPOINT_STALL   | CHECKPOINT   | checkpoint_timeout=5min                       | ''
            RATE_NOT_MET       | WAL_FLUSH    | synchronous_commit=on                         | ''
            """)
    void eachFindingGetsItsChange(AlertName name, Cause cause, String settings, String expected) {
        AlertView problem = new AlertView(
                name, "server", cause, Severity.PROBLEM, Simulation.START, Simulation.START, null, "", "", null);
        long[] written = {0};
        try (Simulation simulation = new Simulation(directory, "workload.duration=forever")) {
            Summary run = simulation
                    .run(
                            600,
                            second -> 10,
                            second -> List.of(new Reading(Metric.WAL_BYTES.of(), (double) (written[0] += 50 << 20))))
                    .summary();

            List<SettingChange> changes = WalCures.propose(
                    run,
                    List.of(problem),
                    new ServerSettings(
                            Splitter.on(',').withKeyValueSeparator('=').split(settings)));

            assertThat(changes.stream()
                            .map(change -> change.setting() + "=" + change.to())
                            .collect(Collectors.joining(",")))
                    .isEqualTo(expected);
        }
    }
}
