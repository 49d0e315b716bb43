package io.pgsoak.experiment.drill;

import io.pgsoak.model.Format;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A scorecard for people: one row for each drill and load, with a figure for each seed. */
public final class ScorecardText {
    private ScorecardText() {}

    public static String text(Scorecard card) {
        return render(card, DrillTable::text, "");
    }

    public static String markdown(Scorecard card) {
        return render(card, DrillTable::markdown, "- ");
    }

    private static String render(Scorecard card, Function<DrillTable, String> style, String bullet) {
        DrillTable faults = new DrillTable(
                "lllrrrrr",
                "Fault",
                "Load",
                "Cause",
                "Passed",
                "Named after (s)",
                "Findings",
                "Resolved after (s)",
                "Other notices");
        DrillTable controls = new DrillTable("llrrr", "Control", "Load", "Passed", "Problems", "Notices");
        Map<List<String>, List<DrillResult>> rows = card.drills().stream()
                .collect(Collectors.groupingBy(
                        outcome -> List.of(outcome.drill(), outcome.load()), LinkedHashMap::new, Collectors.toList()));
        for (List<DrillResult> seeds : rows.values()) {
            DrillResult first = seeds.get(0);
            String name = "`" + first.drill() + "`";
            String passed = seeds.stream().filter(DrillResult::passed).count() + " of " + seeds.size();
            Expectation expected = first.expected();
            if (expected == null) {
                controls.row(name, first.load(), passed, each(seeds, Score::wrong), each(seeds, Score::notices));
            } else {
                faults.row(
                        name,
                        first.load(),
                        "`" + expected.cause().label() + "`",
                        passed,
                        each(seeds, Score::namedAfterSeconds),
                        each(seeds, Score::findings),
                        each(seeds, Score::resolvedAfterSeconds),
                        each(seeds, Score::notices));
            }
        }
        List<String> parts = new ArrayList<>();
        if (card.drills().stream().anyMatch(outcome -> outcome.expected() != null)) {
            parts.add(style.apply(faults));
        }
        if (card.drills().stream().anyMatch(outcome -> outcome.expected() == null)) {
            parts.add(style.apply(controls));
        }
        if (!card.passed()) {
            parts.add(card.drills().stream()
                    .filter(outcome -> !outcome.passed())
                    .map(outcome -> bullet + Format.oneLine(outcome.title() + ": " + outcome.describe()) + "\n")
                    .collect(Collectors.joining()));
        }
        parts.add(totals(card));
        return String.join("\n", parts);
    }

    private static String each(List<DrillResult> seeds, Function<Score, @Nullable Number> figure) {
        return seeds.stream()
                .map(DrillResult::score)
                .map(score -> Objects.toString(score == null ? null : figure.apply(score), "-"))
                .collect(Collectors.joining(", "));
    }

    private static String totals(Scorecard card) {
        Scorecard.Totals totals = card.totals();
        StringBuilder text = new StringBuilder();
        if (totals.faults() > 0) {
            text.append("Faults: " + totals.named() + " of " + totals.faults() + " named in time ("
                    + Format.percent((double) totals.named() / totals.faults()) + "), " + totals.wrong()
                    + " with a wrong problem, "
                    + totals.resolved() + " resolved in time, " + totals.flapped() + " flapped.\n");
        }
        if (totals.controls() > 0) {
            text.append("Controls: " + totals.quietControls() + " of " + totals.controls() + " without a problem, "
                    + Format.count(totals.noticesInControls(), "notice") + " in all.\n");
        }
        if (totals.notRun() > 0) {
            text.append(Format.count(totals.notRun(), "drill") + " could not be run.\n");
        }
        return text + "PostgreSQL " + card.server() + ", " + Format.count(card.processors(), "processor")
                + ", windows of " + card.windowSeconds() + " s, " + card.jobs() + " at a time, "
                + Format.duration(Duration.ofSeconds(card.seconds())) + " in all.\n";
    }
}
