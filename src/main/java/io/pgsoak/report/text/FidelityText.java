package io.pgsoak.report.text;

import com.google.common.base.Ascii;
import io.pgsoak.diagnosis.verdict.Fidelity;
import io.pgsoak.model.Format;
import java.util.function.DoubleFunction;

/** A twin beside its source. */
final class FidelityText {
    private static final int MAX_STATEMENTS = 20;
    private static final int SQL_WIDTH = 60;

    private FidelityText() {}

    static String render(Fidelity twin) {
        TextTable tables =
                new TextTable("lrrrrr", "Twin / source, at 1x", "Inserts/s", "Updates/s", "HOT", "Deletes/s", "Size");
        twin.tables()
                .forEach(table -> tables.row(
                        table.table(),
                        cell(table.inserts(), Format::number),
                        cell(table.updates(), Format::number),
                        cell(table.hotShare(), Format::percent),
                        cell(table.deletes(), Format::number),
                        cell(table.bytes(), Format::bytes)));
        tables.row("WAL a second", "", "", "", "", cell(twin.walBytes(), Format::bytes));
        TextTable statements = new TextTable("lrl", "Not run by the twin", "Of writes", "Instead");
        twin.notReproduced().stream()
                .limit(MAX_STATEMENTS)
                .forEach(statement -> statements.row(
                        Ascii.truncate(Format.oneLine(statement.sql()), SQL_WIDTH, "..."),
                        Format.percent(statement.share()),
                        statement.standIn() ? "plain writes" : "nothing"));
        int more = twin.notReproduced().size() - MAX_STATEMENTS;
        return "\n" + tables.render("")
                + (twin.notReproduced().isEmpty() ? "" : "\n" + statements.render(""))
                + (more > 0 ? "--json lists " + more + " more.\n" : "")
                + (twin.settings().isEmpty() ? "" : "\n" + Labels.line("Settings", String.join(" ", twin.settings())));
    }

    private static String cell(Fidelity.Figure figure, DoubleFunction<String> format) {
        Double source = figure.source();
        Double twin = figure.twin();
        return source == null
                ? ""
                : (figure.differs() ? "OFF " : "") + (twin == null ? Cells.UNKNOWN : format.apply(twin)) + " / "
                        + format.apply(source);
    }
}
