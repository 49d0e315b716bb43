package io.pgsoak.report.text;

import com.google.common.base.Ascii;
import io.pgsoak.model.Format;
import io.pgsoak.report.StatementView;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The table of statements, early against late. */
final class StatementsText {
    private static final int MAX_STATEMENTS = 8;
    private static final int SQL_WIDTH = 44;

    private StatementsText() {}

    static String render(List<StatementView> statements) {
        List<StatementView> shown = statements.stream().limit(MAX_STATEMENTS).toList();
        TextTable table = new TextTable(
                "lrrrrrl", "Statements, per call", "Calls", "Early", "Late", "Buffers early", "late", "Dearer in");
        StringBuilder plans = new StringBuilder();
        for (StatementView statement : shown) {
            Optional<StatementView.PerCall> early = Optional.ofNullable(statement.early());
            Optional<StatementView.PerCall> late = Optional.ofNullable(statement.late());
            table.row(
                    Ascii.truncate(Format.oneLine(statement.sql()), SQL_WIDTH, "..."),
                    Cells.number(statement.calls()),
                    Cells.millis(early.map(StatementView.PerCall::millis).orElse(null)),
                    Cells.millis(late.map(StatementView.PerCall::millis).orElse(null)),
                    Cells.number(early.map(StatementView.PerCall::buffers).orElse(null)),
                    Cells.number(late.map(StatementView.PerCall::buffers).orElse(null)),
                    String.join(", ", statement.dearerIn()));
            String before = statement.planEarly();
            String after = statement.planLate();
            if (!statement.dearerIn().isEmpty() && before != null && after != null && !before.equals(after)) {
                plans.append('\n')
                        .append(Labels.line("Statement", statement.sql()))
                        .append(plan("Plan early", before))
                        .append(plan("Plan late", after));
            }
        }
        return shown.isEmpty() ? "" : "\n" + table.render("") + plans;
    }

    private static String plan(String title, String plan) {
        return title + "\n"
                + plan.lines()
                        .map(line -> "  " + line.replaceAll("\\p{Cc}", "?") + "\n")
                        .collect(Collectors.joining());
    }
}
