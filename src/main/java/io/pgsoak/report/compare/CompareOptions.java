package io.pgsoak.report.compare;

import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.SoakException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the user adds to a comparison.
 *
 * @param prices dollars an hour for each side; empty for those that the runs were configured with
 * @param early whether slices are looked at before their time is up
 */
public record CompareOptions(List<Limit> limits, List<Double> prices, ComparisonMethod method, boolean early) {
    public static final CompareOptions NONE =
            new CompareOptions(List.of(), List.of(), ComparisonMethod.SEPARATE_RUNS, false);

    private static final int MAX_LIMITS = 16;
    private static final Pattern LIMIT = Pattern.compile("(?:(\\w{1,40})=)?([0-9]{1,5}(?:\\.[0-9]{1,6})?) ?%");
    private static final Pattern PRICE = Pattern.compile("\\$?([0-9]{1,7}(?:\\.[0-9]{1,9})?|\\.[0-9]{1,9})");

    /**
     * The largest loss that is no regression.
     *
     * @param measure null for the throughput and, at a fixed rate, the 99th percentile
     */
    record Limit(@Nullable ComparedMeasure measure, double fraction) {}

    public CompareOptions {
        limits = List.copyOf(limits);
        prices = List.copyOf(prices);
    }

    /** Reads limits such as {@code 5%} or {@code p99=20%}, and prices such as {@code 0.34}. */
    public static CompareOptions parse(List<String> limits, List<String> prices) {
        if (limits.size() > MAX_LIMITS) {
            throw SoakException.badInput(
                    "A comparison takes at most " + MAX_LIMITS + " limits.", "Give one for each measure at most.");
        }
        return new CompareOptions(
                limits.stream().map(CompareOptions::limit).toList(),
                prices.stream().map(CompareOptions::price).toList(),
                ComparisonMethod.SEPARATE_RUNS,
                false);
    }

    /** For pairs, each side must have its runs in the order of their rounds. */
    public CompareOptions with(ComparisonMethod other) {
        return new CompareOptions(limits, prices, other, false);
    }

    public CompareOptions forSlices(boolean beforeTheEnd) {
        return new CompareOptions(limits, prices, ComparisonMethod.PAIRED_SLICES, beforeTheEnd);
    }

    static boolean isPrice(double dollars) {
        return dollars >= 1e-9 && dollars < 1e7;
    }

    private static Limit limit(String text) {
        Matcher limit = LIMIT.matcher(text.strip());
        if (!limit.matches()) {
            throw SoakException.badInput(
                    "The limit of a regression cannot be " + Format.quote(text) + ".",
                    "It must be a percentage with its sign, such as 5%, or one for a measure, such as p99=20%.");
        }
        String name = limit.group(1);
        ComparedMeasure measure = name == null
                ? null
                : Labelled.find(ComparedMeasure.class, name)
                        .orElseThrow(() -> SoakException.badInput(
                                "No measure is called " + Format.quote(name) + ".",
                                Arrays.stream(ComparedMeasure.values())
                                        .map(ComparedMeasure::label)
                                        .collect(Collectors.joining(", ", "They are ", "."))));
        return new Limit(measure, Double.parseDouble(limit.group(2)) / 100);
    }

    private static double price(String text) {
        Matcher price = PRICE.matcher(text.strip());
        if (!price.matches() || !isPrice(Double.parseDouble(price.group(1)))) {
            throw SoakException.badInput(
                    "A price cannot be " + Format.quote(text) + ".",
                    "It must be dollars an hour, above 0 and under ten million, with a decimal point, such as 0.34.");
        }
        return Double.parseDouble(price.group(1));
    }
}
