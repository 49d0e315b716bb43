package io.pgsoak.diagnosis.verdict;

import io.pgsoak.diagnosis.stats.BloatGrowth;
import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.RelationNames;
import io.pgsoak.model.SeriesKey;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that the database still grows by is live data, with the free space that this needs. */
final class GrowthCheck {
    /** The rest is level if it grew by less than this share of the database in the last third of the run. */
    private static final double LEVEL_SHARE = 0.02;

    /** Or by less than this, and by at most half as much as in the third before. */
    private static final double LEVELLING_SHARE = 0.05;

    private static final double NEGLIGIBLE_BYTES = 4 << 20;

    /** A large database must not hide one relation that grows by more than a negligible amount in half a run, and this fast. */
    private static final double BYTES_AN_HOUR = 1 << 20;

    private final Evidence run;
    private final RunTrend trend;
    private final double end;

    private GrowthCheck(Evidence run) {
        this.run = run;
        trend = run.trend();
        end = trend.seconds();
    }

    static Optional<Assessment> assess(Evidence run) {
        CheckAlerts problems = CheckAlerts.of(run, AlertName.BLOAT_GROWING);
        GrowthCheck check = new GrowthCheck(run);
        return problems.standing()
                .or(() -> problems.notice()
                        .or(check::ofRelations)
                        .or(check::outside)
                        .or(check::largeObjects)
                        .map(text -> Assessment.notLevel(text, run)))
                .or(() -> Optional.of(check.ofAll(problems)));
    }

    private Optional<String> ofRelations() {
        double from = run.startOfLast(0.5);
        return BloatGrowth.OF_RELATIONS.stream()
                .flatMap(metric -> run.totals().latest(metric).keySet().stream())
                .filter(key -> BloatGrowth.isMostOf(key, run::last))
                .filter(key -> !run.verdictSettings().isSilenced(AlertName.BLOAT_GROWING, key.subject()))
                .map(key -> Map.entry(key, BloatGrowth.of(trend, List.of(key), List.of(), from, end)))
                .filter(growing -> keepsGrowing(growing.getValue(), NEGLIGIBLE_BYTES)
                        && growing.getValue().amount() >= run.last(growing.getKey()) / 5)
                .max(Comparator.comparingDouble(growing -> growing.getValue().amount()))
                .map(growing -> growing.getKey().subject() + " has " + BloatGrowth.describe(growing.getKey(), run::last)
                        + ", and " + Format.bytes(growing.getValue().amount()) + " of that came in the last "
                        + Format.seconds(end - from) + "."
                        + (growing.getKey().metric() == Metric.RELATION_BLOAT_BYTES ? "" : run.unmeasured("Bloat")));
    }

    private Optional<String> outside() {
        Growth growth = BloatGrowth.outside(trend, run.startOfLast(0.5), end);
        return keepsGrowing(growth, BYTES_AN_HOUR)
                        && growth.amount() >= run.last(Metric.DATABASE_SIZE_BYTES.of()) / 1000
                ? Optional.of(
                        "In the last " + Format.seconds(growth.seconds()) + " the database grew by "
                                + Format.bytes(growth.amount())
                                + " that no table or index accounts for. Look for temporary tables, and for files that a crash has left.")
                : Optional.empty();
    }

    /** One that no row refers to any more is still live to the server. */
    private Optional<String> largeObjects() {
        Growth growth = Growth.over(
                        trend.curve(Metric.DATABASE_PART_BYTES.of(RelationNames.Part.LARGE_OBJECTS.label())),
                        run.startOfLast(0.5),
                        end)
                .orElse(Growth.NONE);
        double inserted = rowsOfUsers(Metric.ROWS_INSERTED);
        return keepsGrowing(growth, NEGLIGIBLE_BYTES)
                        && inserted - rowsOfUsers(Metric.ROWS_DELETED)
                                <= (inserted + rowsOfUsers(Metric.ROWS_UPDATED)) / 100
                ? Optional.of("Large objects grew by " + Format.bytes(growth.amount()) + " in the last "
                        + Format.seconds(growth.seconds())
                        + ", while no table gained rows to refer to them. Count the orphans with vacuumlo --dry-run.")
                : Optional.empty();
    }

    private double rowsOfUsers(Metric counter) {
        return run.totals().all(counter).entrySet().stream()
                .filter(table -> !RelationNames.isCatalog(table.getKey().subject()))
                .mapToDouble(table -> table.getValue().sum())
                .sum();
    }

    /** A sentence, with a space before it, if much is judged by size and row counts alone. */
    private String unmeasured(double size) {
        double bytes = run.totals().latest(Metric.RELATION_UNEXPLAINED_BYTES).keySet().stream()
                .mapToDouble(key -> run.last(new SeriesKey(Metric.RELATION_SIZE_BYTES, key.labels())))
                .sum();
        return bytes > size / 10
                ? " The bloat in " + Format.bytes(bytes)
                        + " is not measured, but that grows no faster than its live rows."
                : "";
    }

    private static boolean keepsGrowing(Growth growth, double minBytes) {
        return growth.isNotSlowing() && growth.amount() >= Math.max(minBytes, BYTES_AN_HOUR * growth.seconds() / 3600);
    }

    private Assessment ofAll(CheckAlerts problems) {
        double size = run.last(Metric.DATABASE_SIZE_BYTES.of());
        if (Double.isNaN(size) || end == 0) {
            return Assessment.unseen("The size of the database is not known.");
        }
        double from = run.startOfLast(1 / 3.0);
        double last = notLive(from, end);
        boolean level = last <= Math.max(NEGLIGIBLE_BYTES, LEVEL_SHARE * size)
                || (last <= LEVELLING_SHARE * size && last <= notLive(run.startOfLast(2 / 3.0), from) / 2);
        String lately = " in the last " + Format.seconds(end - from) + ".";
        if (level) {
            return Assessment.ok(
                    "The database is " + Format.bytes(size) + ". Apart from live data it is level, and grew by "
                            + Format.bytes(Math.max(0, last)) + lately + unmeasured(size) + problems.overcome());
        }
        return Assessment.notLevel(
                growth(Metric.BLOAT_GROWTH_BYTES, from, end) > last / 2
                        ? "Bloat still grew by " + Format.bytes(last) + lately
                        : "The database grew by " + Format.bytes(last) + " that live rows do not explain" + lately
                                + run.unmeasured("Bloat"),
                run);
    }

    /** The growth in a range that is neither live data, nor the free space that so much more live data needs. */
    private double notLive(double from, double to) {
        double ratio = run.last(Metric.BLOAT_BYTES.of()) / Math.max(1, run.last(Metric.LIVE_BYTES.of()));
        double room = Double.isNaN(ratio) ? 0 : Math.min(0.5, ratio);
        return BloatGrowth.of(trend, BloatGrowth.TOTALS, List.of(), from, to).amount()
                + Math.max(0, BloatGrowth.outside(trend, from, to).amount())
                - room * Math.max(0, growth(Metric.LIVE_GROWTH_BYTES, from, to));
    }

    private double growth(Metric gauge, double from, double to) {
        return Growth.over(trend.curve(gauge.of()), from, to)
                .orElse(Growth.NONE)
                .amount();
    }
}
