package io.pgsoak.app.cli;

import io.pgsoak.app.Console;
import io.pgsoak.app.Exit;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Json;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.page.ReportFormat;
import io.pgsoak.report.text.SummaryText;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.store.Store;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pgsoak report}. */
@Command(
        name = "report",
        header = "Print a run's summary, or write its report.",
        description = "It works from another terminal while the run goes on.",
        footer = {"%nExamples:", "  pgsoak report --json", "  pgsoak report --html soak.html --anonymize"})
final class ReportCommand extends HistoryCommand {
    @Parameters(arity = "0..1", paramLabel = "RUN", description = "An id from 'pgsoak runs'. Default: the latest.")
    private String id = Store.LATEST;

    @Option(
            names = "--manifest",
            order = 1,
            description =
                    "Print the run's manifest instead, as JSON: the server, its settings, the machines and the seeds.")
    private boolean manifest;

    @Option(
            names = "--html",
            paramLabel = "FILE",
            order = 2,
            description = "Also write the report with its charts, as one file that needs no network.")
    private @Nullable String html;

    @Option(
            names = "--markdown",
            order = 3,
            description = "Print the report as Markdown instead, for a mailing list or a pull request.")
    private boolean markdown;

    @Option(
            names = "--anonymize",
            order = 4,
            description = "Replace names, addresses, notes and statements in all that is printed and written.")
    private boolean anonymize;

    @Mixin
    private GateOptions gate = new GateOptions();

    @Override
    void beforeOpening(DataDir dataDir) {
        if (manifest) {
            gate.refuseWith("--manifest");
        }
        gate.begin(dataDir);
    }

    @Override
    int execute(DataDir dataDir, Optional<Store> store) {
        if (manifest && markdown) {
            throw SoakException.badInput(
                    "--manifest and --markdown both take standard output.", "Ask for one at a time.");
        }
        if (html != null) {
            OutputFile.html(html, dataDir)
                    .write(read(dataDir, store, history -> ReportFormat.HTML.of(history, anonymize)));
        }
        if (manifest) {
            Console.INSTANCE.result(Json.write(
                    anonymize
                            ? read(dataDir, store, ReportFormat.Anonymous::of).manifest()
                            : Json.read(read(dataDir, store, Summarizer::manifest))));
            return Exit.DONE;
        }
        Summary summary = anonymize
                ? read(dataDir, store, ReportFormat.Anonymous::of).summary()
                : read(dataDir, store, Summarizer::summarize);
        print(
                summary,
                () -> markdown
                        ? read(dataDir, store, history -> ReportFormat.MARKDOWN.of(history, anonymize))
                        : SummaryText.render(summary));
        warnIfOrphaned(summary.id(), summary.state(), dataDir, store);
        return gate.finish(summary);
    }

    private <T> T read(DataDir dataDir, Optional<Store> store, Function<RunHistory, T> reader) {
        return store.flatMap(opened -> opened.read(id, reader)).orElseThrow(() -> noSuchRun(id, dataDir));
    }
}
