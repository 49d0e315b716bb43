package io.pgsoak.app.cli;

import io.pgsoak.app.Exit;
import io.pgsoak.report.RunListing;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.text.Cells;
import io.pgsoak.report.text.TextTable;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.store.Store;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;

/** {@code pgsoak runs}. */
@Command(
        name = "runs",
        header = "List the runs, newest first.",
        description =
                "Each with its state, verdict, length and throughput. 'pgsoak report RUN' shows one in full. For history in PostgreSQL, give --config or --set store.url=URL.")
final class RunsCommand extends HistoryCommand {
    @Override
    int execute(DataDir dataDir, Optional<Store> store) {
        List<RunListing> runs = store.stream()
                .flatMap(opened -> opened.runs(Integer.MAX_VALUE).stream()
                        .flatMap(run -> opened.read(run.id(), Summarizer::summarize).stream()))
                .map(RunListing::of)
                .toList();
        print(runs, () -> runs.isEmpty() ? "There are no runs in " + place(dataDir) + ".\n" : table(runs));
        runs.forEach(run -> warnIfOrphaned(run.id(), run.state(), dataDir, store));
        return Exit.DONE;
    }

    /** The list of runs, for the terminal. */
    private static String table(List<RunListing> runs) {
        TextTable table = new TextTable("lllrrll", "Run", "State", "Verdict", "Length", "tps", "Load", "Target");
        runs.forEach(run -> table.row(
                run.id(),
                run.state().label(),
                run.verdict().label(),
                Cells.seconds(run.seconds()),
                Cells.number(run.tps()),
                run.workload(),
                run.target()));
        return table.render("");
    }
}
