package io.pgsoak.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.run.datadir.DataDir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExperimentStateTest {
    @Test
    void theExperimentThatBeganLastIsResumedEvenIfAnEarlierOneIsDatedLater(@TempDir Path directory) throws IOException {
        DataDir dataDir = new DataDir(directory.toString());
        ExperimentState misdated = ExperimentState.blank(dataDir, "sweep", 1);
        misdated.close(ExperimentReport.State.FINISHED);
        Files.move(misdated.directory(), dataDir.experiments().resolve("sweep-29990101-000000"));

        ExperimentState.blank(dataDir, "sweep", 2).open();

        assertThat(ExperimentState.unfinished(dataDir, "sweep").map(ExperimentState::seed))
                .hasValue(2L);
    }
}
