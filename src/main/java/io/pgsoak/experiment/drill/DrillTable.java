package io.pgsoak.experiment.drill;

import io.pgsoak.model.Format;
import io.pgsoak.report.text.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A table of a scorecard, for a terminal or as Markdown. */
public final class DrillTable {
    private final String alignment;
    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    /** Takes a letter for each column: {@code l} to align it left, {@code r} right. */
    DrillTable(String alignment, String... headings) {
        this.alignment = alignment;
        this.headings = List.of(headings);
    }

    void row(String... cells) {
        rows.add(List.of(cells));
    }

    /** Backticks, which mark names in Markdown, are left out. */
    public String text() {
        TextTable table = new TextTable(alignment, headings.toArray(String[]::new));
        rows.forEach(
                row -> table.row(row.stream().map(cell -> cell.replace("`", "")).toArray(String[]::new)));
        return table.render("");
    }

    String markdown() {
        return line(headings)
                + alignment
                        .chars()
                        .mapToObj(side -> side == 'l' ? "---" : "--:")
                        .collect(Collectors.joining("|", "|", "|\n"))
                + rows.stream().map(DrillTable::line).collect(Collectors.joining());
    }

    private static String line(List<String> cells) {
        return cells.stream()
                .map(cell -> Format.oneLine(cell).replace("|", "\\|"))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
