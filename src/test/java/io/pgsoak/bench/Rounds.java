package io.pgsoak.bench;

import com.google.common.collect.Lists;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.model.Format;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Measures contenders in turns, and prints how the first of them stands against each. */
final class Rounds {
    @FunctionalInterface
    interface Trial {
        /** Returns a figure for each column. Rounds count from 0. */
        double[] run(int round) throws Exception;
    }

    private final String title;
    private final List<String> columns;
    private final Map<String, Trial> trials = new LinkedHashMap<>();

    Rounds(String title, String... columns) {
        this.title = title;
        this.columns = List.of(columns);
    }

    Rounds add(String name, Trial trial) {
        trials.put(name, trial);
        return this;
    }

    /** Each round goes the other way than the last. A ratio is taken within a round, since the machine's speed drifts. */
    void print(int rounds) throws Exception {
        List<String> names = List.copyOf(trials.keySet());
        Map<String, double[][]> figures = new HashMap<>();
        for (int round = 0; round < rounds; round++) {
            for (String name : round % 2 == 0 ? names : Lists.reverse(names)) {
                double[] measured = trials.get(name).run(round);
                figures.computeIfAbsent(name, unused -> new double[rounds][])[round] = measured;
                System.err.println(title + ", round " + (round + 1) + ", " + name + ": "
                        + Arrays.stream(measured).mapToObj(Format::number).collect(Collectors.joining("; ")));
            }
        }
        double[][] first = figures.get(names.get(0));
        String ratio = names.size() > 1 ? " The first row ÷ this |" : "";
        System.out.println("\n| " + title + " |"
                + columns.stream().map(column -> " " + column + " |" + ratio).collect(Collectors.joining()));
        System.out.println("|---".repeat(1 + columns.size() * (ratio.isEmpty() ? 1 : 2)) + "|");
        for (String name : names) {
            double[][] own = figures.get(name);
            StringBuilder row = new StringBuilder("| " + name + " |");
            for (int each = 0; each < columns.size(); each++) {
                int column = each;
                row.append(spread(rounds, round -> own[round][column]));
                if (!ratio.isEmpty()) {
                    row.append(
                            name.equals(names.get(0))
                                    ? " |"
                                    : spread(rounds, round -> first[round][column] / own[round][column]));
                }
            }
            System.out.println(row);
        }
    }

    private static String spread(int rounds, IntToDoubleFunction figure) {
        double[] sorted =
                IntStream.range(0, rounds).mapToDouble(figure).sorted().toArray();
        return !Double.isFinite(sorted[rounds - 1])
                ? " - |"
                : " %s (%s to %s) |"
                        .formatted(
                                Format.number(Stats.median(sorted)),
                                Format.number(sorted[0]),
                                Format.number(sorted[rounds - 1]));
    }
}
