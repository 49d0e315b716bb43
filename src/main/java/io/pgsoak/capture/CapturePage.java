package io.pgsoak.capture;

import io.pgsoak.capture.data.TwinTable;
import io.pgsoak.capture.source.Observation;
import io.pgsoak.model.Format;
import io.pgsoak.model.SourceFigures;
import io.pgsoak.postgres.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The page that says what was measured, and what was guessed. Names and statements stand only in blocks of code. */
record CapturePage(Twin twin, SourceFigures figures) {
    private static final int MAX_NAMES = 30;

    String text() {
        Observation seen = twin.seen();
        return Sql.file(CapturePage.class, "page.md")
                .formatted(
                        seen.major(),
                        Format.seconds(seen.seconds()),
                        seen.end(),
                        Format.number((double) seen.transactions() / seen.seconds()),
                        Format.bytes(figures.walBytes()),
                        Format.number(figures.transactions()),
                        block(Stream.concat(
                                Stream.of("  Inserts/s   Updates/s    HOT   Deletes/s       Size  Table"),
                                figures.tables().stream().map(CapturePage::row))),
                        block(seen.settings().stream()
                                .filter(setting ->
                                        !setting.stock() || setting.name().equals("shared_buffers"))
                                .map(setting -> setting.name() + " = " + setting.value()
                                        + (setting.unit().matches("[0-9].*") ? " × " : "") + setting.unit())),
                        notReproduced(),
                        String.join("\n", guesses()),
                        Format.oneLine(twin.dump().origin()));
    }

    private static String row(SourceFigures.Table table) {
        return String.format(
                Locale.ROOT,
                "%11s %11s %6s %11s %10s  %s",
                Format.number(table.inserts()),
                Format.number(table.updates()),
                table.updates() == 0 ? "" : Format.percent(table.hotUpdates() / table.updates()),
                Format.number(table.deletes()),
                Format.bytes((double) table.bytes()),
                table.name());
    }

    private String notReproduced() {
        if (!twin.seen().noStatements().isEmpty()) {
            return "No statement could be read, since " + twin.seen().noStatements()
                    + ". The scripts are plain inserts, updates and deletes that follow from the tables' counters, and nothing reads.";
        }
        List<SourceFigures.Statement> statements = twin.load().notReproduced();
        return statements.isEmpty()
                ? "The twin has a statement for each of the source's that uses a table."
                : "The twin does not run these:\n\n"
                        + statements.stream()
                                .map(statement -> "- " + Format.percent(statement.share()) + " of the writes. "
                                        + statement.reason()
                                        + (statement.standIn() ? " Plain statements write its rows instead." : "")
                                        + "\n\n  " + block(Stream.of(statement.sql())))
                                .collect(Collectors.joining("\n\n"));
    }

    private List<String> guesses() {
        List<String> guesses = new ArrayList<>();
        List<TwinTable> filled = twin.tables().filled();
        if (twin.seen().heldSeconds() > 0) {
            guesses.add(
                    "- A transaction, a slot or a standby had kept vacuum back for "
                            + Format.seconds(twin.seen().heldSeconds())
                            + " or more. The twin's tables begin as they were before that, and its `schedule` holds a snapshot for as long.");
        }
        if (twin.scale() != 1) {
            guesses.add("- The tables have " + Format.percent(twin.scale())
                    + " of the source's rows, and at least 100 if the source has.");
        }
        list(
                guesses,
                "No row of these could be looked at, so their values' widths follow from their size or their WAL. SELECT on them, and an ANALYZE, give the real ones:",
                filled.stream().filter(TwinTable::hasGuessedWidths).map(TwinTable::name));
        list(
                guesses,
                "Some writes to these came from no statement that could be read, and follow from the counters:",
                twin.load().fromCounters().stream()
                        .filter(table -> twin.seen().noStatements().isEmpty())
                        .map(TwinTable::name));
        list(
                guesses,
                "No values can be made for the types of these columns, which are null:",
                filled.stream()
                        .flatMap(table -> table.columns().stream()
                                .filter(column ->
                                        !column.hasValues() && !column.source().generated())
                                .map(column -> table.name() + "." + column.quoted())));
        return guesses;
    }

    private static void list(List<String> guesses, String sentence, Stream<String> names) {
        List<String> all = names.toList();
        if (!all.isEmpty()) {
            guesses.add("- " + sentence + "\n\n  "
                    + block(Stream.of(String.join(", ", all.subList(0, Math.min(MAX_NAMES, all.size())))
                            + (all.size() > MAX_NAMES ? " and " + (all.size() - MAX_NAMES) + " more" : "")))
                    + "\n");
        }
    }

    private static String block(Stream<String> lines) {
        return lines.map(line -> "    " + line.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " "))
                .collect(Collectors.joining("\n"));
    }
}
