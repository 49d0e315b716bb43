package io.pgsoak.report.compare;

import com.google.common.base.Splitter;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the sides of a comparison from words such as {@code before=a,b,c}. It opens nothing itself. */
public final class ComparisonGroups {
    static final int MAX_SIDES = 8;
    static final int MAX_RUNS = 48;
    private static final int MAX_LABEL = 40;
    private static final int MAX_NAME = 4096;

    /** With a slash before it, the sign is part of a path. */
    private static final Pattern LABELLED = Pattern.compile("(?s)([^=,/]*)=(.*)");

    private static final String FORM = "A side is a run, or repeats with commas between them, such as before=a,b,c.";

    private record Written(@Nullable String label, List<String> names) {}

    private ComparisonGroups() {}

    /**
     * Checks all the arguments, and then looks up their runs.
     *
     * @param finder such as {@code name -> store.read(name, ComparedRun::of)}
     */
    public static List<Side> sides(List<String> arguments, Function<String, Optional<ComparedRun>> finder) {
        return sides(arguments, finder, true);
    }

    /** Also takes whether the label that a side's runs share may name it. */
    public static List<Side> sides(
            List<String> arguments, Function<String, Optional<ComparedRun>> finder, boolean byLabel) {
        if (arguments.size() < 2 || arguments.size() > MAX_SIDES) {
            throw SoakException.badInput(
                    "A comparison takes 2 to " + MAX_SIDES + " sides, not " + arguments.size() + ".", FORM);
        }
        List<Written> written = arguments.stream().map(ComparisonGroups::parse).toList();
        if (written.stream().mapToInt(side -> side.names.size()).sum() > MAX_RUNS) {
            throw tooManyRuns();
        }
        List<Side> sides = new ArrayList<>();
        Set<String> labels = new HashSet<>();
        for (Written side : written) {
            List<ComparedRun> runs = find(side.names, finder);
            String wanted = side.label != null ? side.label : name(runs, byLabel);
            String label = wanted;
            for (int nth = 2; !labels.add(label); nth++) {
                label = wanted + " (" + nth + ")";
            }
            sides.add(new Side(label, runs));
        }
        return sides;
    }

    private static String name(List<ComparedRun> runs, boolean byLabel) {
        ComparedRun first = runs.get(0);
        return first.label()
                .filter(unused ->
                        byLabel && runs.stream().allMatch(run -> run.label().equals(first.label())))
                .orElse(Format.oneLine(first.id()) + (runs.size() == 1 ? "" : "+" + (runs.size() - 1)));
    }

    private static Written parse(String argument) {
        Matcher labelled = LABELLED.matcher(argument);
        String label = labelled.matches() ? labelled.group(1).strip() : null;
        if (label != null && (label.isEmpty() || label.length() > MAX_LABEL)) {
            throw SoakException.badInput(
                    "The label in " + quote(argument) + " must have 1 to " + MAX_LABEL + " characters.", FORM);
        }
        List<String> names = Splitter.on(',')
                .trimResults()
                .limit(MAX_RUNS + 1)
                .splitToList(label == null ? argument : labelled.group(2));
        if (names.size() > MAX_RUNS) {
            throw tooManyRuns();
        }
        if (names.contains("")) {
            throw SoakException.badInput(
                    "A run is missing in " + quote(argument) + ".", FORM + " Put no space after a comma.");
        }
        if (names.stream().anyMatch(name -> name.length() > MAX_NAME)) {
            throw SoakException.badInput(
                    "A name in " + quote(argument) + " has more than " + MAX_NAME + " characters.", FORM);
        }
        return new Written(label == null ? null : Format.oneLine(label), names);
    }

    private static List<ComparedRun> find(List<String> names, Function<String, Optional<ComparedRun>> finder) {
        List<ComparedRun> runs = new ArrayList<>();
        for (String name : names) {
            ComparedRun run = finder.apply(name)
                    .orElseThrow(() -> SoakException.badInput(
                            "There is no run " + quote(name) + ".", "'pgsoak runs' lists them."));
            if (runs.stream().anyMatch(run::isSameRunAs)) {
                throw SoakException.badInput(
                        "Run " + quote(run.id()) + " is twice on one side.",
                        "That would pass for a repeat without noise. Name it once.");
            }
            runs.add(run);
        }
        return runs;
    }

    private static SoakException tooManyRuns() {
        return SoakException.badInput("A comparison takes at most " + MAX_RUNS + " runs.", "Name fewer.");
    }

    private static String quote(String text) {
        return Format.quote(Secrets.mask(text.substring(0, Math.min(text.length(), MAX_NAME))));
    }
}
