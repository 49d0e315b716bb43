package io.pgsoak.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.plan.findings.Findings;
import io.pgsoak.run.home.DataDir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogbookTest {
    @Test
    void theExperimentThatBeganLastIsResumedEvenIfAnEarlierOneIsDatedLater(@TempDir Path directory) throws IOException {
        DataDir dataDir = new DataDir(directory.toString());
        Logbook misdated = Logbook.blank(dataDir, "sweep", 1);
        misdated.close(Findings.State.FINISHED);
        Files.move(misdated.directory(), dataDir.experiments().resolve("sweep-29990101-000000"));

        Logbook.blank(dataDir, "sweep", 2).open();

        assertThat(Logbook.unfinished(dataDir, "sweep").map(Logbook::seed)).hasValue(2L);
    }
}
