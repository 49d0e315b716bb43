package io.pgsoak.report.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Format;
import io.pgsoak.report.compare.Comparison.Finding;
import io.pgsoak.report.compare.Comparison.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A comparison in a sentence or two. */
final class Conclusion {
    private Conclusion() {}

    static String of(List<SideComparison> pairings) {
        List<String> unsustainable = Stream.concat(
                        Stream.of(pairings.get(0).base()), pairings.stream().map(SideComparison::side))
                .filter(side -> side.runs().stream().anyMatch(run -> run.verdict() == Verdict.Answer.UNSUSTAINABLE))
                .map(Side::label)
                .toList();
        return ofMeasures(pairings)
                + (unsustainable.isEmpty()
                        ? ""
                        : " There is an unsustainable run in " + Format.list(unsustainable) + ".");
    }

    private static String ofMeasures(List<SideComparison> pairings) {
        SideComparison first = pairings.get(0);
        String base = first.base().label();
        boolean differ = pairings.stream().anyMatch(Conclusion::differs);
        boolean evaluated = pairings.stream()
                .allMatch(pairing -> pairing.get(pairing.main()).finding() != Finding.UNKNOWN);
        String found;
        if (differ || !evaluated) {
            Map<Boolean, List<SideComparison>> byNews = pairings.stream()
                    .collect(Collectors.partitioningBy(pairing ->
                            differs(pairing) || pairing.get(pairing.main()).finding() == Finding.UNKNOWN));
            List<String> alike = requireNonNull(byNews.get(false)).stream()
                    .map(pairing -> pairing.side().label())
                    .toList();
            found = "Against " + base + ", "
                    + requireNonNull(byNews.get(true)).stream()
                            .map(Conclusion::standing)
                            .collect(joining("; ")) + "."
                    + (alike.isEmpty() ? "" : " No difference shows for " + Format.list(alike) + ".");
        } else if (pairings.stream()
                .allMatch(pairing -> pairing.get(pairing.main()).isTooWide())) {
            found = "There are " + Value.TOO_FEW + " whether "
                    + (pairings.size() == 1 ? first.side().label() : "any side") + " differs from " + base + " in "
                    + first.main().noun() + ", and no other measure shows a difference.";
        } else {
            found = "There is no detectable difference from " + base + ", though "
                    + pairings.stream().map(Conclusion::hidden).collect(joining("; ")) + ".";
        }
        List<String> regressions = pairings.stream()
                .flatMap(pairing -> measures()
                        .filter(measure -> pairing.get(measure).regression())
                        .map(measure -> measure.noun() + " of " + pairing.side().label() + " is past its limit of "
                                + Format.number(100 * requireNonNull(pairing.limit(measure))) + "%"))
                .toList();
        if (!regressions.isEmpty()) {
            return found + " That is a regression: " + Format.list(regressions) + ".";
        }
        boolean single = pairings.stream()
                .anyMatch(pairing ->
                        pairing.base().runs().size() + pairing.side().runs().size() == 2);
        return differ && single ? found + " With one run a side, that may be the noise between runs." : found;
    }

    private static boolean differs(SideComparison pairing) {
        return measures().anyMatch(measure -> pairing.get(measure).differs());
    }

    private static String standing(SideComparison pairing) {
        ComparedMeasure main = pairing.main();
        Value value = pairing.get(main);
        Double change = value.change();
        String range = value.intervalText().isEmpty() ? "" : " (" + value.intervalText() + ")";
        String lead = switch (value.finding()) {
            case NO_DETECTABLE_DIFFERENCE ->
                value.isTooWide()
                        ? "has " + Value.TOO_FEW + " its " + main.noun()
                        : "has no detectable difference in " + main.noun() + range;
            case BETTER, WORSE -> "has " + amount(value) + " " + main.noun() + range;
            case BASE, UNKNOWN, NOT_JUDGED ->
                value.findingText().equals(Value.FAILED)
                        ? "cannot be judged by " + main.noun() + ", since " + Value.FAILED
                        : change == null
                                ? "cannot be judged by " + main.noun() + ", which is not known"
                                : "has " + amount(value) + " " + main.noun() + ", in runs too short to tell noise";
        };
        String others = Stream.of(Finding.WORSE, Finding.BETTER)
                .map(finding -> others(pairing, finding))
                .filter(text -> !text.isEmpty())
                .collect(joining(", and "));
        return pairing.side().label() + " "
                + (others.isEmpty()
                        ? lead
                        : value.differs() ? lead + ", and is " + others : "is " + others + ", and " + lead);
    }

    private static String others(SideComparison pairing, Finding finding) {
        List<String> names = measures()
                .filter(measure ->
                        measure != pairing.main() && pairing.get(measure).finding() == finding)
                .map(measure -> {
                    String change = pairing.get(measure).changeText();
                    return measure.noun() + (change.isEmpty() ? "" : " (" + change + ")");
                })
                .toList();
        return names.isEmpty() ? "" : finding.label() + " in " + Format.list(names);
    }

    private static String amount(Value value) {
        Double change = value.change();
        if (change == null) {
            return "a higher";
        }
        return change >= 9 || (change <= -0.9 && change > -1)
                ? Value.words(change) + " the"
                : Format.percent(Math.abs(change)) + (change < 0 ? " lower" : " higher");
    }

    private static String hidden(SideComparison pairing) {
        Value value = pairing.get(pairing.main());
        String whose = "the " + pairing.main().noun() + " of " + pairing.side().label();
        if (value.isTooWide()) {
            return "there are " + Value.TOO_FEW + " " + whose;
        }
        return whose
                + (value.intervalText().isEmpty()
                        ? " is set against 0"
                        : " could differ by " + value.intervalText() + " unseen");
    }

    private static Stream<ComparedMeasure> measures() {
        return Arrays.stream(ComparedMeasure.values());
    }
}
