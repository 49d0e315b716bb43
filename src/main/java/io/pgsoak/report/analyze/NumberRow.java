package io.pgsoak.report.analyze;

import io.pgsoak.report.analyze.input.DecimalStyle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The numbers with which a line of one of pgbench's logs ends. Whatever a logger put before them is passed over. */
final class NumberRow {
    /** These two stand for a word in place of a latency. */
    static final double FAILED = -1;

    static final double SKIPPED = -2;

    private static final Map<String, Double> OUTCOMES =
            Map.of("skipped", SKIPPED, "failed", FAILED, "serialization", FAILED, "deadlock", FAILED);
    private static final int MAX_FIELDS = 24;
    private static final int MAX_PREFIX_NUMBERS = 2;

    private static final int LONG_DIGITS = 18;
    private static final int MAX_ROW = 1024;

    private final char[] chars = new char[MAX_ROW];
    private final double[] fields = new double[MAX_FIELDS];
    private final int prefixNumbers;
    private int first;
    private boolean wholeLine;

    private NumberRow(int prefixNumbers) {
        this.prefixNumbers = prefixNumbers;
    }

    /** A reader of the rows, if most lines that end in six numbers or more pass the test. */
    static Optional<NumberRow> recognise(List<String> head, Predicate<NumberRow> test) {
        for (int prefix = 0; prefix <= MAX_PREFIX_NUMBERS; prefix++) {
            NumberRow row = new NumberRow(prefix);
            int balance = 0;
            for (String line : head) {
                row.parse(line);
                if (row.size() >= 6) {
                    balance += test.test(row) ? 1 : -1;
                }
            }
            if (balance > 0) {
                return Optional.of(row);
            }
        }
        return Optional.empty();
    }

    static boolean isEpoch(double value) {
        return value >= 9e8 && value < 5e9;
    }

    /** It runs for each row of a log of gigabytes, so it reads whole numbers in the same pass that finds them. */
    void parse(String line) {
        char[] text = chars;
        int to = line.length();
        int start = Math.max(0, to - text.length);
        line.getChars(start, to, text, 0);
        to -= start;
        first = MAX_FIELDS;
        while (first > 0) {
            while (to > 0 && separates(text[to - 1])) {
                to--;
            }
            int from = to;
            long whole = 0;
            for (long scale = 1; from > 0 && text[from - 1] >= '0' && text[from - 1] <= '9'; scale *= 10) {
                whole += scale * (text[--from] - '0');
            }
            double value = (double) whole;
            if (from == to || to - from > LONG_DIGITS || (from > 0 && !separates(text[from - 1]))) {
                while (from > 0 && !separates(text[from - 1])) {
                    from--;
                }
                String word = new String(text, from, to - from);
                Double outcome = OUTCOMES.get(word);
                value = outcome != null ? outcome : DecimalStyle.plain(word, 0, word.length(), true);
                if (Double.isNaN(value)) {
                    break;
                }
            }
            fields[--first] = value;
            to = from;
        }
        wholeLine = to == 0;
    }

    int size() {
        return MAX_FIELDS - first - prefixNumbers;
    }

    double get(int field) {
        return fields[first + prefixNumbers + field];
    }

    /** Whether the line was meant as a row, and is not other text that ends in a number. */
    boolean looksLikeRow() {
        return size() >= (wholeLine ? 2 : 5);
    }

    private static boolean separates(char c) {
        return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '"' || c == '|';
    }
}
