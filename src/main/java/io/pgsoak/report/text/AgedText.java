package io.pgsoak.report.text;

import io.pgsoak.model.Aged;
import io.pgsoak.model.Format;
import io.pgsoak.model.MemoryLimit;
import io.pgsoak.report.Summary;
import java.util.List;

/** The memory that the server had, and what was and was not aged. */
final class AgedText {
    private static final int MAX_SHORTFALLS = 10;

    private AgedText() {}

    static String render(Summary summary) {
        StringBuilder text = new StringBuilder();
        MemoryLimit memory = summary.memory();
        if (memory != null) {
            text.append(Labels.line("Memory", memory.describe()));
        }
        Aged aged = summary.aged();
        if (aged == null) {
            return text.toString();
        }
        text.append(Labels.line("Aged by", aged.describe()));
        List<String> grown = aged.tables().stream()
                .filter(table -> table.addedRows() > 0)
                .map(table -> table.table() + " (" + Format.count(table.addedRows(), "row") + ")")
                .toList();
        if (!grown.isEmpty()) {
            text.append(Labels.line("Grown in bulk", Format.list(grown)));
        }
        text.append(Labels.line("Ids", aged.ids().text()));
        aged.shortfalls().stream()
                .limit(MAX_SHORTFALLS)
                .forEach(shortfall -> text.append(Labels.line("Not faithful", shortfall.describe())));
        if (aged.shortfalls().size() > MAX_SHORTFALLS) {
            text.append(Labels.line("", "--json lists " + (aged.shortfalls().size() - MAX_SHORTFALLS) + " more."));
        }
        return text.append(Labels.line("Not aged", String.join("; ", aged.notAged())))
                .toString();
    }
}
