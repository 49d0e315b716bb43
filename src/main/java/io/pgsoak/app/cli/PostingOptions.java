package io.pgsoak.app.cli;

import io.pgsoak.report.page.DocumentMarkdown;
import io.pgsoak.report.text.AsciiText;
import io.pgsoak.report.text.Document;
import io.pgsoak.run.datadir.DataDir;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give a comparison or an experiment in a form to post. */
final class PostingOptions {
    @Option(names = "--markdown", order = 15, description = "Print Markdown instead, for a pull request.")
    private boolean markdown;

    @Option(
            names = "--ascii",
            paramLabel = "FILE",
            order = 16,
            description = "Also write plain ASCII of 72 columns, for a mailing list.")
    private @Nullable String ascii;

    boolean printsMarkdown() {
        return markdown;
    }

    /** Refuses at once what could not be written after the work. */
    void check(DataDir dataDir) {
        if (ascii != null) {
            OutputFile.ascii(ascii, dataDir);
        }
    }

    /** Does nothing unless the file is asked for. */
    void writeAscii(String text, DataDir dataDir) {
        if (ascii != null) {
            OutputFile.ascii(ascii, dataDir).write(text);
        }
    }

    /** Writes the file, if one is asked for, and returns what to print in place of JSON. */
    String post(Document document, String forTerminal, DataDir dataDir) {
        if (ascii != null) {
            writeAscii(AsciiText.render(document), dataDir);
        }
        return markdown ? DocumentMarkdown.render(document) : forTerminal;
    }
}
