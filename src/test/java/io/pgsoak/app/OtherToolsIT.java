package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.testing.Pgsoak;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another tool's settings on the command line. */
class OtherToolsIT {
    @TempDir
    Path directory;

    @BeforeEach
    void write() throws IOException {
        Files.writeString(
                directory.resolve("props.pg"),
                "conn=jdbc:postgresql://127.0.0.1:1/x\nuser=me\npassword=hunter2\nterminals=3\nrunMins=5\nfileLocation=/x\n");
    }

    @Test
    void checkPrintsOneDocumentAndNamesWhatHasNoEffect() throws Exception {
        Pgsoak check = Pgsoak.run(directory, "check", "props.pg", "--json", "--clients=9");
        assertThat(check.json(0).at("/workload/clients").asInt()).isEqualTo(9);
        assertThat(check.err()).contains("workload.duration = 5m (runMins)", "fileLocation has no effect");
        assertThat(check.out() + check.err()).doesNotContain("hunter2");
    }

    @Test
    @Tag("long")
    void withoutJsonTheTranslationIsInCommentsAndOtherCommandsOnlyMentionIt() throws Exception {
        assertThat(Pgsoak.run(directory, "check", "props.pg").out())
                .startsWith("# Translated from the settings of BenchmarkSQL 4.1:")
                .contains("#   fileLocation has no effect", "\n  clients: 3\n");
        Pgsoak verify = Pgsoak.run(directory, "verify", "props.pg");
        assertThat(verify.exitStatus()).isEqualTo(3);
        assertThat(verify.err()).containsOnlyOnce("no effect: fileLocation").doesNotContain("hunter2");
    }
}
