package io.pgsoak.report.text;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Format;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.compare.Comparison.Value;
import io.pgsoak.report.compare.RunEvent;
import io.pgsoak.report.text.Document.Block;
import io.pgsoak.report.text.Document.Items;
import io.pgsoak.report.text.Document.Prose;
import io.pgsoak.report.text.Document.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What a comparison says in every form: the answer, the verdicts, what differs, and then the figures. */
public final class ComparisonDocument {
    private ComparisonDocument() {}

    /** With all that it needs to stand alone. */
    public static Document of(Comparison comparison) {
        List<Block> blocks = new ArrayList<>(List.of(new Prose(comparison.conclusion())));
        blocks.addAll(evidence(comparison));
        blocks.add(setup(comparison.setup()));
        return new Document("pgsoak comparison", blocks);
    }

    /** All between the conclusion and the setup. */
    public static List<Block> evidence(Comparison comparison) {
        List<List<String>> events = comparison.sides().stream()
                .flatMap(side -> side.runs().stream())
                .flatMap(run -> rows(run.id(), run.events()))
                .toList();
        return List.of(
                runs(comparison),
                differences(comparison),
                measures(comparison),
                new Items("Warnings", comparison.warnings()),
                events(events),
                new Prose(comparison.methodText()));
    }

    public static Table setup(List<Comparison.Difference> setup) {
        return new Table(
                "Setup",
                "ll",
                List.of("What", "Value"),
                setup.stream().map(ComparisonDocument::row).toList());
    }

    /** Takes the {@link #rows} of some runs. */
    public static Table events(List<List<String>> rows) {
        return new Table("Events", "lrl", List.of("Run", "After", "Event"), rows);
    }

    public static Stream<List<String>> rows(String run, List<RunEvent> events) {
        return events.stream()
                .map(event -> List.of(
                        run, Cells.seconds(event.seconds()), event.kind().replace('_', ' ') + ": " + event.text()));
    }

    private static Table runs(Comparison comparison) {
        List<List<String>> rows = new ArrayList<>();
        for (Comparison.SideView side : comparison.sides()) {
            String label = side.label();
            for (Comparison.RunView run : side.runs()) {
                rows.add(
                        List.of(label, run.id(), run.verdict().label(), Format.seconds(run.seconds()), run.workload()));
                label = "";
            }
        }
        // One load for all is said once.
        boolean oneLoad = rows.stream().map(row -> row.get(4)).distinct().count() == 1;
        int columns = oneLoad ? 4 : 5;
        return new Table(
                oneLoad ? "Runs of " + rows.get(0).get(4) : "Runs",
                "lllrl".substring(0, columns),
                List.of("Side", "Run", "Verdict", "Time", "Load").subList(0, columns),
                rows.stream().map(row -> row.subList(0, columns)).toList());
    }

    private static Block differences(Comparison comparison) {
        if (comparison.differences().isEmpty()) {
            return new Prose("Settings, versions and hardware are the same.");
        }
        return new Table(
                "What differs",
                "l".repeat(comparison.sides().size() + 1),
                Stream.concat(Stream.of(""), comparison.sides().stream().map(Comparison.SideView::label))
                        .toList(),
                comparison.differences().stream().map(ComparisonDocument::row).toList());
    }

    private static List<String> row(Comparison.Difference fact) {
        return Stream.concat(
                        Stream.of(fact.what()),
                        fact.values().stream().map(value -> requireNonNullElse(value, Cells.UNKNOWN)))
                .toList();
    }

    private static Table measures(Comparison comparison) {
        List<List<String>> rows = new ArrayList<>();
        for (Comparison.Row row : comparison.measures()) {
            if (row.values().stream().map(Value::value).allMatch(Objects::isNull)) {
                rows.add(List.of(row.title(), "", Cells.UNKNOWN, "", "not measured"));
                continue;
            }
            for (int side = 0; side < row.values().size(); side++) {
                Value value = row.values().get(side);
                Double amount = value.value();
                rows.add(List.of(
                        side == 0 ? row.title() : "",
                        comparison.sides().get(side).label(),
                        amount == null ? Cells.UNKNOWN : row.unit().words(amount),
                        value.changeText(),
                        (value.regression() ? "REGRESSION: " : "")
                                + value.findingText()
                                + (value.intervalText().isEmpty() ? "" : " (" + value.intervalText() + ")")));
            }
        }
        return new Table("Measures", "llrrl", List.of("Measure", "Side", "Value", "Change", "Finding"), rows);
    }
}
