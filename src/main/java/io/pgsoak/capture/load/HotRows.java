package io.pgsoak.capture.load;

import io.pgsoak.capture.data.TwinColumn;
import io.pgsoak.capture.data.TwinLeaf;
import io.pgsoak.capture.data.TwinTable;
import io.pgsoak.capture.source.Observation;
import io.pgsoak.capture.source.TableProfile;
import java.util.Comparator;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Which rows a table's load goes to: the newest few, and at times any. That decides how many pages are dirtied, and so much of
 * the WAL. It is fitted to how many different rows the source wrote in the whole capture, and in its last tenth.
 *
 * @param rows how many are hot
 * @param coldShare that of the calls which go to any row within reach
 * @param reach the share of the table that is ever written
 */
record HotRows(double rows, double coldShare, double reach) {
    private static final HotRows UNIFORM = new HotRows(1, 1);
    /** Fewer different rows than this could be chance. */
    private static final double MIN_EXPECTED = 30;

    private static final double MIN_RECENT = 20;
    private static final double PREFERENCE = 0.003;

    private HotRows(double rows, double coldShare) {
        this(rows, coldShare, 1);
    }

    static HotRows of(TwinTable table) {
        return table.busiest()
                .map(leaf -> byRows(table, leaf).within(table, leaf))
                .orElse(UNIFORM);
    }

    /** Where the calls were enough to reach nearly every page, and did not, they keep to a part of the table. */
    private HotRows within(TwinTable table, TwinLeaf leaf) {
        double pages = leaf.size().heapPages();
        if (leaf.profile().written().isEmpty() || table.losesRows() || pages < MIN_EXPECTED) {
            return this;
        }
        TableProfile.Written whole = leaf.profile().written().get(0);
        double calls = coldShare * whole.time() * (double) leaf.writes().updated();
        boolean narrow = calls > 1.5 * pages && whole.pages() < -0.8 * pages * Math.expm1(-calls / pages);
        return narrow ? new HotRows(rows, coldShare, Math.max(1, whole.pages()) / pages) : this;
    }

    private static HotRows byRows(TwinTable table, TwinLeaf leaf) {
        Observation.Writes writes = leaf.writes();
        TableProfile profile = leaf.profile();
        double rows = Math.max(1, profile.rows());
        double touches = (double) (writes.updated() + (table.replacesRows() ? writes.inserted() : 0));
        double added = table.replacesRows() ? 0 : (double) writes.inserted();
        // In a queue that is kept empty, a row is changed at once. An older one would keep its page from being pruned.
        double newest = Math.min(table.losesRows() ? rows : Double.MAX_VALUE, Math.max(MIN_RECENT, added / 20));
        if (profile.written().isEmpty() || touches * (double) profile.seen() / rows < MIN_EXPECTED) {
            // Rows that come about as fast as they are changed or deleted are mostly changed or deleted while they are
            // new.
            return added > 0
                            && (touches == 0
                                    ? writes.deleted() > 0
                                    : touches < 3 * added && profile.written().isEmpty())
                    ? new HotRows(newest, 0)
                    : UNIFORM;
        }
        ToDoubleFunction<TableProfile.Written> changed = since -> Math.max(0, since.rows() - added * since.time());
        TableProfile.Written whole = profile.written().get(0);
        if (touches < 20 * added
                && changed.applyAsDouble(whole) < 0.1 * UNIFORM.touched(touches * whole.time(), rows)) {
            return new HotRows(newest, changed.applyAsDouble(whole) / touches);
        }
        // Of those that fit about as well, the one with most hot rows makes up the least contention.
        ToDoubleFunction<HotRows> misfit = fit -> PREFERENCE * Math.log(rows / fit.rows)
                + profile.written().stream()
                        .mapToDouble(since -> (since.equals(whole) ? 3 : 1)
                                * Math.pow(
                                        Math.log((fit.touched(touches * since.time(), rows) + 1)
                                                / (changed.applyAsDouble(since) + 1)),
                                        2))
                        .sum();
        if (changed.applyAsDouble(whole) > 0.85 * UNIFORM.touched(touches * whole.time(), rows)
                && misfit.applyAsDouble(new HotRows(rows, 1)) < 0.3) {
            return UNIFORM;
        }
        return DoubleStream.iterate(1, hot -> hot <= rows, hot -> Math.ceil(hot * 1.25))
                .boxed()
                .flatMap(hot -> IntStream.range(0, 100).mapToObj(percent -> new HotRows(hot, percent / 100.0)))
                .min(Comparator.comparingDouble(misfit))
                .filter(fit -> fit.rows < rows / 2)
                .orElse(UNIFORM);
    }

    /** How many different rows so many calls come upon. */
    private double touched(double calls, double all) {
        double cold = coldShare * calls / all;
        return -(all - rows) * Math.expm1(-cold) - rows * Math.expm1(-cold - (1 - coldShare) * calls / rows);
    }

    /** An expression of pgbench's for the number of a row. Takes those of the newest row and of the oldest. */
    String draw(String last, String first) {
        String any = "random("
                + (reach == 1
                        ? first
                        : "1 + " + last + " * " + Math.min(999, Math.round(1000 * (1 - reach))) + " / 1000")
                + ", " + last + ")";
        String hot = "greatest(1, " + last + " - random(0, " + TwinColumn.decimal(Math.rint(rows) - 1) + "))";
        long percent = Math.round(100 * coldShare);
        return percent >= 100
                ? any
                : percent == 0
                        ? hot
                        : "CASE WHEN random(1, 100) <= " + percent + " THEN " + any + " ELSE " + hot + " END";
    }
}
