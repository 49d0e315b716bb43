package io.pgsoak.app;

import io.pgsoak.config.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import io.pgsoak.render.SummaryText;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.run.DataDir;
import io.pgsoak.store.Store;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code pgsoak report}. */
@Command(
        name = "report",
        header = "Print a run's summary.",
        description = "It works from another terminal while the run goes on.",
        footer = {"%nExample:", "  pgsoak report --json"})
final class ReportCommand extends HistoryCommand {
    @Parameters(arity = "0..1", paramLabel = "RUN", description = "An id from 'pgsoak runs'. Default: the latest.")
    private String id = Store.LATEST;

    @Override
    int execute(DataDir dataDir, Optional<Store> store) {
        Summary summary = store.flatMap(opened -> opened.read(id, Summarizer::summarize))
                .orElseThrow(() -> id.equals(Store.LATEST)
                        ? SoakException.badInput(
                                "There are no runs in " + dataDir + ".",
                                "Start one with 'pgsoak run', or give the --data-dir that was used.")
                        : SoakException.badInput(
                                "There is no run " + Words.quote(Secrets.mask(id)) + " in " + dataDir + ".",
                                "'pgsoak runs' lists them."));
        print(summary, () -> SummaryText.render(summary));
        warnIfOrphaned(summary.id(), summary.state(), dataDir);
        return Exit.of(summary);
    }
}
