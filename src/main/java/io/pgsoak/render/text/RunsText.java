package io.pgsoak.render.text;

import io.pgsoak.render.Cells;
import io.pgsoak.render.Table;
import io.pgsoak.report.RunListing;
import java.util.List;

/** The list of runs, for the terminal. */
public final class RunsText {
    private RunsText() {}

    public static String render(List<RunListing> runs) {
        Table table = new Table("lllrrll", "Run", "State", "Verdict", "Length", "tps", "Load", "Target");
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
