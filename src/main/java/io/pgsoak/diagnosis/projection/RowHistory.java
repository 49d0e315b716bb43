package io.pgsoak.diagnosis.projection;

import io.pgsoak.diagnosis.projection.TableModel.Obstacle;
import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.Metric;
import java.util.Arrays;
import org.hipparchus.stat.StatUtils;

/** What a run showed of one table's rows. */
final class RowHistory {
    /** So many standard errors make a range. */
    static final double ERRORS = 2.5;

    /** The least by which a rate may be off. */
    private static final double MIN_DOUBT = 0.03;

    private static final double MAX_DOUBT = 1;
    private static final int BLOCKS = 6;
    /** Where as many rows come as go, a smaller share of them than this is taken for chance. */
    private static final double LEVEL_SHARE = 0.02;

    private static final double VACUUMED_TO = 0.8;
    /** A vacuum of fewer seconds than this has forgotten little. */
    private static final double FORGOTTEN_WITHIN = 15;

    /** The time that the rates are from. */
    final double from;

    final double end;
    final double rows;
    final double dead;
    final Level live;
    /** Those that the server counts, and those that it has lost count of. */
    final Level deadLevel;

    final TableModel.Writes writes;
    /** When a vacuum last removed any; 0 if none has. */
    final double cleanedAt;
    /** The rows that were written in the whole run, over those that it has. */
    final double turnover;

    final Obstacle obstacle;

    private final Observations seen;
    private final String table;

    RowHistory(Observations seen, String table, double from, Obstacle obstacle) {
        this.seen = seen;
        this.table = table;
        this.obstacle = obstacle;
        end = seen.seconds();
        // A catalog gets its series once it has something to show.
        this.from = Math.max(from, Math.min(curve(Metric.LIVE_ROWS).from(), (from + 3 * end) / 4));
        live = Level.of(curve(Metric.LIVE_ROWS));
        TrendSeries uncounted = curve(Metric.DEAD_ROWS_UNCOUNTED);
        deadLevel = Level.of(curve(Metric.DEAD_ROWS))
                .plus(1, second -> second >= uncounted.from() && second <= uncounted.to() ? uncounted.at(second) : 0);
        rows = live.at(end);
        writes = writes();
        double vacuumed = Math.max(lastOf(Metric.AUTOVACUUMS), lastOf(Metric.MANUAL_VACUUMS));
        double fell = curve(Metric.DEAD_ROWS).lastFall(VACUUMED_TO);
        cleanedAt = Double.isNaN(fell) ? 0 : Math.min(vacuumed, fell);
        // A vacuum that ends replaces the count with what it had to leave, and so forgets the rows that died while it
        // ran.
        double took = curve(Metric.VACUUM_ELAPSED_SECONDS)
                .over(vacuumed - FORGOTTEN_WITHIN, vacuumed + 1)
                .map(Bucket::max)
                .orElse(0.0);
        double sinceBegan = vacuumed > 0 && took > FORGOTTEN_WITHIN ? end - vacuumed + took : 0;
        dead = Math.max(deadLevel.at(end), writes.deaths() * sinceBegan);
        turnover = writes.deaths() * end / Math.max(1, rows);
    }

    /** The most dead rows that it had up to a time. */
    double peakDead(double until) {
        double counted = curve(Metric.DEAD_ROWS).over(0, until).map(Bucket::max).orElse(0.0);
        return Math.max(counted, deadLevel.at(until));
    }

    /** Over all transactions, so those that update it update at least so many. */
    double updatesATransaction() {
        return writes.updates()
                / Math.max(1e-9, seen.curve(Metric.THROUGHPUT_TPS.of()).mean(from, end));
    }

    /** In the whole run. */
    double vacuums() {
        return curve(Metric.AUTOVACUUMS).sum(0, end)
                + curve(Metric.MANUAL_VACUUMS).sum(0, end);
    }

    /** When a counter last rose; 0 if it never has. */
    double lastOf(Metric counter) {
        double since = curve(counter).since(0.5);
        return Double.isNaN(since) ? 0 : since;
    }

    TrendSeries curve(Metric metric) {
        return seen.curve(metric.of(table));
    }

    private TableModel.Writes writes() {
        double[] inserted = rates(Metric.ROWS_INSERTED);
        double[] deleted = rates(Metric.ROWS_DELETED);
        double[] updated = rates(Metric.ROWS_UPDATED);
        double[] net = new double[BLOCKS];
        double[] all = new double[BLOCKS];
        Arrays.setAll(net, i -> inserted[i] - deleted[i]);
        Arrays.setAll(all, i -> inserted[i] + deleted[i] + updated[i]);
        double inserts = Stats.mean(inserted);
        double deletes = Stats.mean(deleted);
        double updates = Stats.mean(updated);
        double hot = Math.min(updates, Stats.mean(rates(Metric.ROWS_HOT_UPDATED)));
        double doubt = Math.min(MAX_DOUBT, MIN_DOUBT + ERRORS * error(all) / Math.max(1e-9, Stats.mean(all)));
        boolean others = table.equals(Metric.OTHERS);
        boolean truncated = !others && curve(Metric.LIVE_ROWS).lastFall(VACUUMED_TO) > from && deletes < inserts / 2;
        Range growth = growth(Stats.mean(net), error(net), Math.min(inserts, deletes), truncated);
        growth = others ? withinTheDatabases(growth) : growth;
        // An insert that is rolled back leaves a dead row too.
        double gone = truncated || others ? deletes : Math.max(deletes, inserts - growth.likely());
        // Nothing is pruned while the horizon is held.
        double pruned = obstacle == Obstacle.HORIZON ? 0 : hot;
        return new TableModel.Writes(inserts, updates, pruned, growth, gone + updates - pruned, 1 + doubt);
    }

    /**
     * The counters are exact, but know nothing of rollbacks or of TRUNCATE. The count of live rows does, but is an estimate
     * that a large table's growth may be lost in.
     */
    private Range growth(double counted, double countedError, double replaced, boolean truncated) {
        Growth measured = live.growth(from, end);
        double measuredError = live.scatter(from, end) / (end - from);
        boolean byLevel = truncated
                // The rows of the others rise and fall as tables get and lose series of their own.
                || (!table.equals(Metric.OTHERS)
                        && (ERRORS * measuredError < 0.05 * Math.max(Math.abs(counted), replaced)
                                || areRolledBack(counted, measured.pace() + ERRORS * measuredError))
                        && measured.pace() < counted
                        && counted > 0);
        double pace = byLevel ? measured.pace() : counted;
        double error = ERRORS * (truncated ? 2 * measuredError : Math.max(countedError, byLevel ? measuredError : 0));
        boolean level =
                (replaced > Math.abs(pace) || truncated) && Math.abs(pace) < Math.max(error, LEVEL_SHARE * replaced);
        if (level || (byLevel && pace < LEVEL_SHARE * counted)) {
            return Range.ZERO;
        }
        double margin = Math.min(Math.abs(pace), error + MIN_DOUBT * Math.abs(pace));
        return new Range(pace - margin, pace, pace + margin);
    }

    /** However rough the count of live rows is, neither it nor the table's size shows half of the rows that were counted in. */
    private boolean areRolledBack(double counted, double mostMeasured) {
        Level size = Level.of(seen.curve(Metric.RELATION_SIZE_BYTES.of(table, "table")));
        return mostMeasured < counted / 2
                && size.growth(from, end).pace() < counted / 2 * size.at(end) / Math.max(1, rows);
    }

    /** No counter says that one of the others has been emptied or dropped, but then the database grows by less than they do. */
    private Range withinTheDatabases(Range growth) {
        double rowBytes = Level.of(seen.curve(Metric.RELATION_SIZE_BYTES.of(table, "table")))
                        .at(end)
                / Math.max(1, rows);
        double most =
                Math.max(0, Level.of(seen.databaseSize()).growth(from, end).pace()) / rowBytes;
        return most < growth.likely() / 2 ? new Range(0, most, growth.high()) : growth;
    }

    private double[] rates(Metric counter) {
        TrendSeries curve = curve(counter);
        double mean = curve.mean(from, end);
        // A sample that has a reset in it counts nothing. Weighing the rates by themselves leaves those out.
        double lost = obstacle == Obstacle.STATISTICS_RESETS && mean > 0
                ? curve.over(from, end)
                        .map(all -> all.sumOfSquares() / all.sum() / all.mean())
                        .orElse(1.0)
                : 1;
        return Arrays.stream(curve.blocks(from, end, BLOCKS))
                .map(rate -> Double.isNaN(rate) ? (Double.isNaN(mean) ? 0 : mean) : rate)
                .map(rate -> lost * rate)
                .toArray();
    }

    private static double error(double[] rates) {
        return Math.sqrt(StatUtils.variance(rates) / rates.length);
    }
}
