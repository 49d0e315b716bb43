package io.pgsoak.report.analyze;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgsoak.config.Config;
import io.pgsoak.testing.Configs;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Files made for a test, and what {@code analyze} makes of them. */
final class Texts {
    static final long EPOCH = 1_772_668_770;
    /** One run, in transactions a second. */
    static final List<Integer> RATES = List.of(20, 22, 18, 0, 30, 30, 21, 19, 24, 16);

    private static final Config CONFIG = Configs.of();

    private Texts() {}

    /** A line for each of {@link #RATES}, from its index and itself. */
    static String rows(BiFunction<Integer, Integer, String> row) {
        return IntStream.range(0, RATES.size())
                .mapToObj(i -> row.apply(i, RATES.get(i)))
                .filter(text -> !text.isEmpty())
                .map(text -> text + "\n")
                .collect(Collectors.joining());
    }

    /** A line for each transaction, from its second and its number in the run. */
    static String transactions(BiFunction<Integer, Integer, String> row) {
        return rows((second, count) -> IntStream.range(0, count)
                .mapToObj(i -> row.apply(second, second * 100 + i))
                .collect(Collectors.joining("\n")));
    }

    static Analysis analyze(String... files) {
        return analyze(FormatHints.NONE, files);
    }

    static Analysis analyze(FormatHints hints, String... files) {
        return analyze(
                hints,
                note -> {},
                Arrays.stream(files).map(file -> file.getBytes(UTF_8)).toArray(byte[][]::new));
    }

    static Analysis analyze(FormatHints hints, Consumer<String> notes, byte[]... files) {
        ResultFileReader recorder = new ResultFileReader(hints, notes);
        for (int i = 0; i < files.length; i++) {
            recorder.read("file" + (i + 1), new ByteArrayInputStream(files[i]));
        }
        return Analyzer.analyze(recorder.recording(), CONFIG::lasting);
    }

    /** Intervals, their length, the mean, the variation and the empty seconds. */
    static String figures(Analysis analysis) {
        Analysis.Throughput throughput = analysis.throughput();
        return String.format(
                Locale.ROOT,
                "%dx%d %.1f %.3f %d",
                analysis.intervals(),
                analysis.intervalSeconds(),
                throughput.tps(),
                throughput.cv(),
                throughput.zeroSeconds());
    }
}
