package io.pgsoak.report.text;

import io.pgsoak.report.RunListing;
import java.util.List;

/** The list of runs, for the terminal. */
public final class RunsText {
    private RunsText() {}

    public static String render(List<RunListing> runs) {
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
