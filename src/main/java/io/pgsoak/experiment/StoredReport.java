package io.pgsoak.experiment;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Json;
import io.pgsoak.report.page.DocumentMarkdown;
import io.pgsoak.report.text.AsciiText;
import io.pgsoak.report.text.Document;
import io.pgsoak.run.datadir.DataDir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files of an experiment's report, as it left them. */
public record StoredReport(String json, String text, String markdown, String ascii) {
    private static final String JSON = "report.json";
    private static final String TEXT = "report.txt";
    private static final String MARKDOWN = "report.md";
    private static final String ASCII = "report.ascii.txt";

    static StoredReport of(ExperimentReport report) {
        Document document = ExperimentText.document(report);
        return new StoredReport(
                Json.write(report),
                ExperimentText.whole(report),
                DocumentMarkdown.render(document),
                AsciiText.render(document));
    }

    /** That of the newest experiment of a name. */
    public static StoredReport read(DataDir dataDir, String name) {
        Path directory = ExperimentState.newest(dataDir, name)
                .filter(newest -> Files.exists(newest.resolve(ASCII)))
                .orElseThrow(() -> SoakException.badInput(
                        "There is no whole report of the newest experiment " + Format.quote(name) + " in "
                                + dataDir.experiments() + ".",
                        "Leave out --report to run it, or give the --data-dir that was used."));
        try {
            return new StoredReport(
                    Files.readString(directory.resolve(JSON)),
                    Files.readString(directory.resolve(TEXT)),
                    Files.readString(directory.resolve(MARKDOWN)),
                    Files.readString(directory.resolve(ASCII)));
        } catch (IOException e) {
            throw ExperimentState.unusable(directory, e);
        }
    }

    void write(ExperimentState state) {
        state.put(JSON, json);
        state.put(TEXT, text);
        state.put(MARKDOWN, markdown);
        state.put(ASCII, ascii);
    }
}
