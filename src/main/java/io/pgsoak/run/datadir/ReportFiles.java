package io.pgsoak.run.datadir;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.os.PrivateFiles;
import io.pgsoak.report.Json;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.page.ReportFormat;
import io.pgsoak.report.text.SummaryText;
import io.pgsoak.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files under {@code reports} in a data directory: each ended run's summary as text and as JSON, its manifest and its reports. */
public final class ReportFiles {
    private static final Logger LOG = LoggerFactory.getLogger(ReportFiles.class);

    /** A kill leaves only the last run without. More are looked at, since a start may be killed too. */
    private static final int MAX_RUNS_CHECKED = 10;

    /** Writing a report may be what ended the process, and must not end every later one. */
    private static final int MAX_ATTEMPTS = 3;

    private static final int TAIL_BYTES = 16;

    private final Path directory;

    public ReportFiles(DataDir dataDir) {
        directory = dataDir.path().resolve("reports");
    }

    /** Returns the path of the HTML report. It comes last, so that it stands for all. */
    public Path write(Summary summary, RunHistory history) {
        String id = summary.id();
        try {
            PrivateFiles.createDirectories(directory);
            write(id, "json", Json.write(summary));
            write(id, "manifest.json", Json.write(Json.read(Summarizer.manifest(history))));
            write(id, "txt", SummaryText.render(summary));
            write(id, "md", ReportFormat.MARKDOWN.of(history, false));
            Path html = write(id, "html", ReportFormat.HTML.of(history, false));
            Files.deleteIfExists(file(id, "attempts"));
            return html;
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** Writes those that a kill or a full disk cut off. The data directory must be claimed. */
    public void writeMissing(Store store) {
        for (Run run : store.runs(MAX_RUNS_CHECKED)) {
            try {
                if (run.ending() != null && !areWhole(run.id()) && countAttempt(run.id())) {
                    store.read(run.id(), history -> write(Summarizer.summarize(history), history))
                            .ifPresent(
                                    html -> LOG.info("Run {} lacked its report, which is now in {}.", run.id(), html));
                }
            } catch (SoakException e) {
                LOG.warn("{} {}", e.problem(), e.hint());
            } catch (RuntimeException e) {
                LOG.warn("The report of run {} cannot be written: {}", run.id(), e.toString());
            }
        }
    }

    /** Deletes all files of a run. */
    void delete(String runId) {
        if (!Files.isDirectory(directory)) {
            return;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(
                directory, file -> file.getFileName().toString().startsWith(runId + "."))) {
            for (Path file : files) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw SoakException.unable(
                    "Cannot delete the reports of run " + runId + " in " + directory + ": " + FileErrors.reason(e)
                            + ".",
                    "Do it as the user who owns the data directory.");
        }
    }

    /** Release 0.1.0 wrote them in place, so its last may be there in part. */
    private boolean areWhole(String id) {
        if (Stream.of("json", "manifest.json", "txt", "md", "html")
                .anyMatch(type -> file(id, type).toFile().length() == 0)) {
            return false;
        }
        try (InputStream html = Files.newInputStream(file(id, "html"))) {
            html.skipNBytes(Math.max(0, Files.size(file(id, "html")) - TAIL_BYTES));
            return new String(html.readAllBytes(), UTF_8).contains("</html>");
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** Whether one is left. Each adds a byte to a file. */
    private boolean countAttempt(String id) {
        Path attempts = file(id, "attempts");
        long made = attempts.toFile().length();
        if (made >= MAX_ATTEMPTS) {
            LOG.warn(
                    "The report of run {} was not written in {} attempts. Delete {} to have it tried again.",
                    id,
                    made,
                    attempts);
            return false;
        }
        try {
            PrivateFiles.createDirectories(directory);
            write(id, "attempts", "\n".repeat((int) made + 1));
            return true;
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private Path write(String id, String type, String text) throws IOException {
        return PrivateFiles.replace(file(id, type), file(id, "part"), text);
    }

    private Path file(String id, String type) {
        return directory.resolve(id + "." + type);
    }

    private SoakException unwritable(IOException error) {
        return SoakException.unable(
                "Cannot write the report into " + directory + ": " + FileErrors.reason(error) + ".",
                "'pgsoak report --html FILE' writes it elsewhere.");
    }
}
