package io.pgsoak.bench.verdicts;

import io.pgsoak.diagnosis.projection.Levelling;
import io.pgsoak.diagnosis.projection.Projection;
import io.pgsoak.diagnosis.projection.WhatIf;
import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.history.RunHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.report.Projections;
import io.pgsoak.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Projects each run of the seeded trial from its first tenth, and holds that against what the run went on to do. */
public final class Backtests {
    private static final double TOLERANCE = 0.1;
    private static final String HEAD = """
            | Seed | Load | At a tenth | At the end | Projected | Error | A line's | Levels off |
            |---|---|--:|--:|--:|--:|--:|---|
            """;

    private record Row(Truth truth, Projection projection, double actual, double line, boolean level) {
        double error() {
            return (double) projection.bytes() / actual - 1;
        }

        double lineError() {
            return line / actual - 1;
        }

        boolean inRange() {
            return (double) projection.lowBytes() <= actual
                    && actual <= (double) projection.highBytes()
                    && projection.highBytes() <= 2 * projection.lowBytes();
        }
    }

    private Backtests() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Verdicts.main(
                arguments, Verdicts.Kind.ofRuns("projections", Duration.ofHours(2), Load::drawEarly, Backtests::score));
    }

    private static boolean score(List<Path> folders) throws IOException {
        List<Row> rows = new ArrayList<>();
        for (Path folder : folders) {
            Truth truth = Result.read(folder).truth();
            rows.add(Store.openIfPresent(folder.resolve("var/history.db"))
                    .flatMap(store -> store.read(Store.LATEST, history -> row(truth, history)))
                    .orElseThrow(() -> new IOException("There is no run in " + folder)));
        }
        rows.sort(Comparator.comparingLong(row -> row.truth.seed()));
        System.out.print(HEAD);
        rows.forEach(row -> System.out.println(render(row)));
        System.out.println();
        List<Boolean> met = List.of(
                target("Within 10%", rows, row -> Math.abs(row.error()) <= TOLERANCE, 18),
                target("In a range of at most a factor of two", rows, Row::inRange, 18),
                target("Right about levelling off", rows, row -> row.projection.levelsOff() == row.level, 19));
        System.out.printf(
                Locale.ROOT,
                "- The model's error: %s. A straight line's: %s, and within 10%% in %d%n",
                errors(rows, Row::error),
                errors(rows, Row::lineError),
                rows.stream()
                        .filter(row -> Math.abs(row.lineError()) <= TOLERANCE)
                        .count());
        return !met.contains(false);
    }

    private static Row row(Truth truth, RunHistory history) {
        RunTrend whole = new RunTrend(5, 0, Set.of(Metric.THROUGHPUT_TPS, Metric.DATABASE_SIZE_BYTES));
        whole.read(history, history.end());
        TrendSeries size = whole.curve(Metric.DATABASE_SIZE_BYTES.of());
        Duration length = Duration.ofSeconds(Math.round(whole.seconds()));
        Projection projection =
                Projections.of(history, length, history.run().setup().duration().dividedBy(10), new WhatIf());
        double tenth = (double) projection.measuredSeconds();
        double pace = Growth.over(size, tenth / 2, tenth).orElseThrow().pace();
        return new Row(
                truth,
                projection,
                size.last(),
                (double) projection.nowBytes() + pace * (whole.seconds() - tenth),
                Levelling.levelsOff(size::at, whole.seconds()));
    }

    private static String render(Row row) {
        Projection projection = row.projection;
        List<String> cells = List.of(
                Long.toString(row.truth.seed()),
                String.join(", ", row.truth.shapes())
                        + (row.truth.bad() ? "; " + String.join(", ", row.truth.faults()) : ""),
                Format.bytes((double) projection.nowBytes()),
                Format.bytes(row.actual),
                mark(
                        row.inRange(),
                        Format.bytes((double) projection.lowBytes()) + " to "
                                + Format.bytes((double) projection.highBytes())),
                mark(Math.abs(row.error()) <= TOLERANCE, Format.percent(row.error())),
                Format.percent(row.lineError()),
                projection.levelsOff() == row.level
                        ? (row.level ? "yes" : "no")
                        : mark(false, row.level ? "yes, against the projection" : "no, against the projection"));
        return "| " + String.join(" | ", cells) + " |";
    }

    private static String mark(boolean right, String text) {
        return right ? text : "**" + text + "**";
    }

    private static boolean target(String text, List<Row> rows, Predicate<Row> right, int ofTwenty) {
        long count = rows.stream().filter(right).count();
        boolean met = 20 * count >= (long) ofTwenty * rows.size();
        System.out.printf(
                Locale.ROOT,
                "- %s (%d of 20 must be): %d of %d, %s%n",
                text,
                ofTwenty,
                count,
                rows.size(),
                met ? "met" : "MISSED");
        return met;
    }

    private static String errors(List<Row> rows, ToDoubleFunction<Row> error) {
        double[] sizes = rows.stream().mapToDouble(error).map(Math::abs).toArray();
        return Format.percent(Stats.median(sizes)) + " at the median and " + Format.percent(Stats.max(sizes))
                + " at most";
    }
}
