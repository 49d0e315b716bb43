package io.pgsoak.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.app.Defaults;
import io.pgsoak.config.Config;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The experiments in {@code examples}, as the command reads them. {@code ExperimentIT} runs them. */
class ExamplesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            repeats.yml         | 4 steps, with 20m of load
            sweep.yml           | 5 steps, with 2m30s of load
            matrix-wal.yml      | 6 steps, with 12m of load
            matrix-versions.yml | 6 steps, with 12m of load
            search.yml          | up to 9 steps, with 32m30s of load
            schedule.yml        | 1 step, with 20m of load
            """)
    void eachPassesItsCheck(String file, String length) throws InterruptedException {
        Config config = new CommonOptions().load(Defaults.ofExperiment(), "examples/" + file, Map.of(), unused -> {});

        assertThat(ExperimentCommand.read(config, file).describeLength()).isEqualTo(length);
    }
}
