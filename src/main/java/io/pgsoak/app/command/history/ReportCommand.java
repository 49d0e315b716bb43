package io.pgsoak.app.command.history;

import io.pgsoak.app.Console;
import io.pgsoak.app.Exit;
import io.pgsoak.config.Secrets;
import io.pgsoak.history.Archive;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import io.pgsoak.render.Json;
import io.pgsoak.render.SummaryText;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.run.home.DataDir;
import io.pgsoak.store.Store;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pgsoak report}. */
@Command(
        name = "report",
        header = "Print a run's summary.",
        description = "It works from another terminal while the run goes on.",
        footer = {"%nExample:", "  pgsoak report --json"})
public final class ReportCommand extends HistoryCommand {
    @Parameters(arity = "0..1", paramLabel = "RUN", description = "An id from 'pgsoak runs'. Default: the latest.")
    private String id = Store.LATEST;

    @Option(
            names = "--manifest",
            order = 1,
            description =
                    "Print the run's manifest instead, as JSON: the server, its settings, the machines and the seeds.")
    private boolean manifest;

    @Override
    int execute(DataDir dataDir, Optional<Store> store) {
        if (manifest) {
            Console.INSTANCE.result(Json.write(Json.read(read(dataDir, store, Summarizer::manifest))));
            return Exit.DONE;
        }
        Summary summary = read(dataDir, store, Summarizer::summarize);
        print(summary, () -> SummaryText.render(summary));
        warnIfOrphaned(summary.id(), summary.state(), dataDir);
        return Exit.of(summary);
    }

    private <T> T read(DataDir dataDir, Optional<Store> store, Function<Archive, T> reader) {
        return store.flatMap(opened -> opened.read(id, reader))
                .orElseThrow(() -> id.equals(Store.LATEST)
                        ? SoakException.badInput(
                                "There are no runs in " + dataDir + ".",
                                "Start one with 'pgsoak run', or give the --data-dir that was used.")
                        : SoakException.badInput(
                                "There is no run " + Words.quote(Secrets.mask(id)) + " in " + dataDir + ".",
                                "'pgsoak runs' lists them."));
    }
}
