package io.pgsoak.report.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.pgsoak.model.Format;
import io.pgsoak.report.compare.Comparison.Finding;
import io.pgsoak.report.compare.Comparison.Value;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A comparison in a sentence or two. */
final class Conclusion {
    private Conclusion() {}

    static String of(List<SideComparison> pairings) {
        SideComparison first = pairings.get(0);
        String base = first.base().label();
        boolean differ = pairings.stream()
                .anyMatch(pairing ->
                        measures().anyMatch(measure -> pairing.get(measure).differs()));
        boolean evaluated = pairings.stream()
                .allMatch(pairing -> pairing.get(pairing.main()).finding() != Finding.UNKNOWN);
        String found = differ || !evaluated
                ? "Against " + base + ", "
                        + pairings.stream().map(Conclusion::standing).collect(joining("; ")) + "."
                : "There is no detectable difference from " + base + ", though "
                        + pairings.stream().map(Conclusion::hidden).collect(joining("; ")) + ".";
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

    private static String standing(SideComparison pairing) {
        ComparedMeasure main = pairing.main();
        Value value = pairing.get(main);
        Double change = value.change();
        String range = value.range().isEmpty() ? "" : " (" + value.range() + ")";
        String lead = switch (value.finding()) {
            case NO_DETECTABLE_DIFFERENCE -> "has no detectable difference in " + main.noun() + range;
            case BETTER, WORSE -> "has " + amount(value) + " " + main.noun() + range;
            case BASE, UNKNOWN ->
                change == null
                        ? "cannot be judged by " + main.noun() + ", which is not known"
                        : "has " + amount(value) + " " + main.noun() + ", in runs too short to tell noise";
        };
        String others = Stream.of(Finding.WORSE, Finding.BETTER)
                .map(finding -> others(pairing, finding))
                .filter(text -> !text.isEmpty())
                .collect(joining(", and "));
        return pairing.side().label() + " " + lead
                + (others.isEmpty() ? "" : (value.differs() ? ", and is " : ", but is ") + others);
    }

    private static String others(SideComparison pairing, Finding finding) {
        List<String> names = measures()
                .filter(measure ->
                        measure != pairing.main() && pairing.get(measure).finding() == finding)
                .map(ComparedMeasure::noun)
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
        String range = pairing.get(pairing.main()).range();
        return "the " + pairing.main().noun() + " of " + pairing.side().label()
                + (range.isEmpty() ? " is set against 0" : " could differ by " + range + " unseen");
    }

    private static Stream<ComparedMeasure> measures() {
        return Arrays.stream(ComparedMeasure.values());
    }
}
