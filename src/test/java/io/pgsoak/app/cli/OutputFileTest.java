package io.pgsoak.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.run.datadir.DataDir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFileTest {
    @Test
    void itReplacesAnEarlierReportAndNothingElse(@TempDir Path directory) throws IOException {
        DataDir dataDir = new DataDir(directory.resolve("var").toString());
        Path report = Files.writeString(directory.resolve("report"), "<!doctype html>old");
        Path notes = Files.writeString(directory.resolve("notes.html"), "My notes");
        Path link = Files.createSymbolicLink(directory.resolve("link.html"), notes);

        OutputFile.html(report.toString(), dataDir).write("<!doctype html>new");
        assertThat(report).hasContent("<!doctype html>new");
        for (Path other : List.of(notes, link, dataDir.path().resolve("history.db-wal"))) {
            assertThatThrownBy(() -> OutputFile.html(other.toString(), dataDir).write("<html>"))
                    .hasMessageContaining("is not an HTML file");
        }
        assertThat(notes).hasContent("My notes");
    }

    @Test
    void anEarlierUndoIsKept(@TempDir Path folder) throws IOException {
        Path undo =
                Files.writeString(folder.resolve("fix.undo.sql"), "-- pgsoak tune\nALTER SYSTEM RESET autovacuum;\n");
        OutputFile file = OutputFile.tuning(
                undo.toString(), new DataDir(folder.resolve("var").toString()));

        assertThat(file.setAside()).contains(folder.resolve("fix.undo.sql.1"));
        file.write("-- pgsoak tune\n");

        assertThat(folder.resolve("fix.undo.sql.1")).content().contains("RESET");
        assertThat(file.setAside()).as("one without a statement").isEmpty();
    }
}
