package io.pgsoak.app.cli;

import com.google.common.base.Strings;
import io.pgsoak.app.Exit;
import io.pgsoak.report.RunListing;
import io.pgsoak.report.compare.ListedRun;
import io.pgsoak.report.text.Cells;
import io.pgsoak.report.text.TextTable;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.store.Store;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

/** {@code pgsoak runs}. */
@Command(
        name = "runs",
        header = "List the runs, newest first.",
        description =
                "Each with its label, state, verdict, length, throughput, p99, and the settings in which the runs differ. 'pgsoak report RUN' shows one in full. For history in PostgreSQL, give --config or --set store.url=URL.")
final class RunsCommand extends HistoryCommand {
    private static final int MAX_CELL = 40;

    /** Its alignment is a letter as {@link TextTable} takes it. */
    private record Column(String alignment, String heading, Function<RunListing, String> cell) {}

    private static final List<Column> COLUMNS = List.of(
            new Column("l", "Run", RunListing::id),
            new Column("l", "Label", run -> cut(Strings.nullToEmpty(run.label()))),
            new Column("l", "State", run -> run.state().label()),
            new Column("l", "Verdict", run -> run.verdict().label()),
            new Column("r", "Length", run -> Cells.seconds(run.seconds())),
            new Column("r", "tps", run -> Cells.number(run.tps())),
            new Column("r", "p99", run -> Cells.millis(run.p99Millis())),
            new Column("l", "Differs in", RunsCommand::differences),
            new Column("l", "Load", RunListing::workload),
            new Column("l", "Target", RunListing::target));

    @Override
    int execute(DataDir dataDir, Optional<Store> store) {
        List<RunListing> runs = ListedRun.listings(store.stream()
                .flatMap(opened -> opened.runs(Integer.MAX_VALUE).stream()
                        .flatMap(run -> opened.read(run.id(), ListedRun::new).stream()))
                .toList());
        print(runs, () -> runs.isEmpty() ? "There are no runs in " + place(dataDir) + ".\n" : table(runs));
        runs.forEach(run -> warnIfOrphaned(run.id(), run.state(), dataDir, store));
        return Exit.DONE;
    }

    /** The list of runs for the terminal, without the columns that are empty. */
    static String table(List<RunListing> runs) {
        List<Column> columns = COLUMNS.stream()
                .filter(column -> !runs.stream().map(column.cell).allMatch(String::isEmpty))
                .toList();
        TextTable table = new TextTable(
                columns.stream().map(Column::alignment).collect(Collectors.joining()),
                columns.stream().map(Column::heading).toArray(String[]::new));
        runs.forEach(run ->
                table.row(columns.stream().map(column -> column.cell.apply(run)).toArray(String[]::new)));
        return table.render("");
    }

    private static String differences(RunListing run) {
        int more = run.differences().size() - RunListing.SHOWN;
        return run.differences().stream()
                        .limit(RunListing.SHOWN)
                        .map(setting -> setting.name().replaceFirst("^workload\\.", "") + "="
                                + cut(Objects.toString(setting.value(), "unset")))
                        .collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more" : "");
    }

    private static String cut(String text) {
        return text.codePointCount(0, text.length()) <= MAX_CELL
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_CELL - 3)) + "...";
    }
}
