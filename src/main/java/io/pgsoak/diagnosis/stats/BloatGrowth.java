package io.pgsoak.diagnosis.stats;

import com.google.common.collect.Sets;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** The growth of a database that is not live data: bloat where that is measured, and what nothing explains elsewhere. */
public final class BloatGrowth {
    private BloatGrowth() {}

    /** The metrics that have it for each relation. A relation has one or the other. */
    public static final Set<Metric> OF_RELATIONS =
            Sets.immutableEnumSet(Metric.RELATION_BLOAT_BYTES, Metric.RELATION_UNEXPLAINED_BYTES);

    /** The series that have it for all relations together. */
    public static final List<SeriesKey> TOTALS = List.of(Metric.BLOAT_GROWTH_BYTES.of(), Metric.UNEXPLAINED_BYTES.of());

    /** The growth of the sum of some series, less that of others.  */
    public static Growth of(
            RunTrend trend, Collection<SeriesKey> added, Collection<SeriesKey> less, double from, double to) {
        double[] sum = new double[Growth.BLOCKS];
        added.forEach(key -> add(sum, 1, trend.curve(key), from, to));
        less.forEach(key -> add(sum, -1, trend.curve(key), from, to));
        return Growth.through(sum, to - from).orElse(Growth.NONE);
    }

    /** What lies outside every table and index: temporary tables, sequences and stray files. */
    public static Growth outside(RunTrend trend, double from, double to) {
        List<SeriesKey> parts = trend.latest(Metric.DATABASE_PART_BYTES);
        List<SeriesKey> known =
                parts.isEmpty() ? List.of(Metric.LIVE_GROWTH_BYTES.of(), Metric.BLOAT_GROWTH_BYTES.of()) : parts;
        return of(trend, List.of(Metric.DATABASE_SIZE_BYTES.of()), known, from, to);
    }

    /** Takes a relation's series, and the last level of any. */
    public static boolean isMostOf(SeriesKey relation, ToDoubleFunction<SeriesKey> level) {
        return level.applyAsDouble(relation) >= rest(relation, level);
    }

    /** Such as {@code 9 MB of bloat beside 1 MB of live data}. */
    public static String describe(SeriesKey relation, ToDoubleFunction<SeriesKey> level) {
        double bytes = level.applyAsDouble(relation);
        return relation.metric() == Metric.RELATION_BLOAT_BYTES
                ? Format.bytes(bytes) + " of bloat beside " + Format.bytes(rest(relation, level)) + " of live data"
                : "grown by " + Format.bytes(bytes) + " more than its table's live rows explain, to "
                        + Format.bytes(bytes + rest(relation, level));
    }

    private static double rest(SeriesKey relation, ToDoubleFunction<SeriesKey> level) {
        return relation.metric() == Metric.RELATION_BLOAT_BYTES
                ? level.applyAsDouble(new SeriesKey(Metric.RELATION_LIVE_BYTES, relation.labels()))
                : level.applyAsDouble(new SeriesKey(Metric.RELATION_SIZE_BYTES, relation.labels()))
                        - level.applyAsDouble(relation);
    }

    /** A block in which a series was not read takes the level before it, or else the first. */
    private static void add(double[] sum, int sign, TrendSeries curve, double from, double to) {
        double[] means = curve.blocks(from, to, Growth.BLOCKS);
        double level = Arrays.stream(means).filter(Double::isFinite).findFirst().orElse(0);
        for (int i = 0; i < sum.length; i++) {
            level = Double.isNaN(means[i]) ? level : means[i];
            sum[i] += sign * level;
        }
    }
}
