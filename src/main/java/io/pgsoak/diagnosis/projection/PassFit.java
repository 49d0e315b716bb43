package io.pgsoak.diagnosis.projection;

import io.pgsoak.diagnosis.projection.Range.Bound;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Calibrates the model of a pass on the run's own vacuums: by the server's log, or else by how long they were seen running. */
final class PassFit {
    private static final int MIN_OF_A_TABLE = 4;
    private static final double MAX_FACTOR = 5;
    private static final double CLOSER = 0.8;
    /** So many pages on both sides keep a small pass from deciding a factor. */
    private static final double STEADYING_PAGES = 20;
    /** The log gives hundredths of a second. */
    private static final double MIN_TIMED_SECONDS = 0.1;

    private static final double MIN_BUSY_SECONDS = 15;
    /** This share of a table, or of the time, might as well have been all of it. */
    private static final double SATURATED = 0.9;

    private final Observations seen;
    private final ServerModel server;
    private final VacuumSettings settings;
    private final Buffers buffers;
    private final Map<String, List<Event>> byTable;
    private final double pageSeconds;
    /** Until a checkpoint has had time to clean them, the pages of a busy table are all dirty, and its vacuums are cheap. */
    private final boolean sawCheckpoint;

    /** Takes the model with what is assumed of passes. */
    PassFit(Observations seen, ServerModel server) {
        this.seen = seen;
        this.server = server;
        settings = VacuumSettings.of(server.settings());
        buffers = new Buffers(server, settings);
        List<Event> logged = seen.vacuums.stream()
                .filter(vacuum -> vacuum.figures().containsKey("buffersDirtied"))
                .toList();
        byTable = logged.stream().collect(Collectors.groupingBy(Event::subject));
        pageSeconds = pageSeconds(logged);
        sawCheckpoint = seen.seconds() >= 2 * buffers.checkpointSeconds;
    }

    PassCalibration of(TableModel table, RowHistory rows) {
        // The log names a table without quotes.
        List<Event> all = byTable.getOrDefault(table.name().replace("\"", ""), List.of());
        return all.isEmpty() ? timed(table, rows) : logged(table, all, rows.from);
    }

    private PassCalibration logged(TableModel table, List<Event> all, double from) {
        // What a pass dirties depends on where it falls between two checkpoints, so it takes all of late to tell.
        long early = all.stream()
                .filter(vacuum -> seen.trend.secondAt(vacuum.at()) < from)
                .count();
        int first = (int) Math.max(0, Math.min(early, all.size() - MIN_OF_A_TABLE));
        List<Event> last = all.subList(first, all.size());
        double since = first == 0 ? 0 : seen.trend.secondAt(all.get(first - 1).at());
        double cycle =
                Math.max(1, (seen.trend.secondAt(last.get(last.size() - 1).at()) - since) / last.size());
        double pages = Math.max(1, mean(last, "pagesRemaining"));
        double removed = mean(last, "rowsRemoved");
        double left = mean(last, "rowsNotRemovable");
        // Rows that were pruned before it came count for its indexes, but not among those that it says it removed.
        double removable =
                left > removed ? removed : Math.max(removed, table.writes().deaths() * cycle);
        double indexPages =
                table.relations().stream().skip(1).mapToDouble(Space::bytes).sum() / Pass.PAGE_BYTES;
        Pass.Table contents = new Pass.Table(
                pages,
                indexPages * Math.min(1, pages * Pass.PAGE_BYTES / table.heap().bytes()),
                Math.max(1, mean(last, "rowsRemaining") + removable),
                removable,
                removable + left + table.writes().hotUpdates() * cycle,
                table.writes().inserts() * cycle,
                cycle,
                0);
        double accesses = mean(last, "bufferHits") + mean(last, "bufferMisses");
        double missShare = mean(last, "bufferMisses") / Math.max(1, accesses);
        Range scatter = scatter(table, contents, last);
        PassCalibration plain;
        Pass expected;
        // Where the scans leave it open, rows are as close together as it takes for so many pages to have been clean.
        double tried = scatter.high();
        do {
            plain = new PassCalibration(tried, 1, 1, missShare, pageSeconds, PassCalibration.DOUBT_IF_LOGGED);
            expected = Pass.vacuum(contents, settings.with(table.options()), plain, buffers.of(table.with(plain)));
            tried *= CLOSER;
        } while (tried >= scatter.low() && expected.dirtied() < CLOSER * mean(last, "buffersDirtied"));
        double dirtied = factor(mean(last, "buffersDirtied"), expected.dirtied());
        return new PassCalibration(
                plain.scatter(),
                factor(accesses, expected.accesses()),
                sawCheckpoint ? dirtied : Math.max(1, dirtied),
                missShare,
                pageSeconds,
                sawCheckpoint ? plain.doubt() : PassCalibration.DOUBT_IF_TIMED);
    }

    /** From version 15 the log says how many pages were scanned, which shows how close together the changed rows are. */
    private static Range scatter(TableModel table, Pass.Table contents, List<Event> vacuums) {
        double assumed = table.calibration().scatter();
        if (!vacuums.get(0).figures().containsKey("pagesScanned") || contents.changed() < 1) {
            return Range.of(assumed);
        }
        double share = Math.max(0, mean(vacuums, "pagesScanned") - contents.appended()) / contents.pages();
        double found = -contents.pages() * Math.log1p(-Math.min(SATURATED, share)) / contents.changed();
        boolean saturated = mean(vacuums, "pagesScanned") >= SATURATED * contents.pages();
        double least = contents.pages() / contents.rows();
        double atLeast = Math.min(1, Math.max(least, found));
        return new Range(atLeast, atLeast, saturated ? assumed : atLeast);
    }

    private PassCalibration timed(TableModel table, RowHistory rows) {
        double scatter = table.calibration().scatter();
        double from = Math.max(rows.from, seen.trend.secondAt(seen.costsSince()));
        double busy = rows.curve(Metric.VACUUM_RUNNING).mean(from, rows.end) * (rows.end - from);
        double count = rows.curve(Metric.AUTOVACUUMS).sum(from, rows.end);
        // One that is at work nearly all the time is no busier for needing twice as long.
        if (!(busy >= MIN_BUSY_SECONDS) || count == 0 || busy > SATURATED * (rows.end - from)) {
            return new PassCalibration(scatter, 1, 1, Double.NaN, pageSeconds, PassCalibration.DOUBT_IF_UNSEEN);
        }
        // While others run too, each has only its share of the budget.
        double atOnce = server.tables().stream()
                .mapToDouble(other ->
                        seen.curve(Metric.VACUUM_RUNNING.of(other.name())).mean(from, rows.end))
                .filter(Double::isFinite)
                .sum();
        SimulatedTable simulated = new SimulatedTable(table, server, settings, Bound.LIKELY);
        Demand expected = simulated.demand(0, (rows.end - from) / count, buffers);
        double sleep = expected.sleep() * (simulated.settings.hasOwnBudget ? 1 : Math.max(1, atOnce));
        double factor = bounded(busy / (rows.end - from) / Math.max(1e-9, sleep + expected.work()));
        return new PassCalibration(
                scatter,
                factor,
                sawCheckpoint ? factor : Math.max(1, factor),
                Double.NaN,
                pageSeconds,
                PassCalibration.DOUBT_IF_TIMED);
    }

    /** What the vacuums that ran alone took beyond their sleep. */
    private double pageSeconds(List<Event> logged) {
        Map<String, TableModel> tables = server.tables().stream()
                .collect(
                        Collectors.toMap(table -> table.name().replace("\"", ""), table -> table, (one, other) -> one));
        double[] each = logged.stream()
                .filter(vacuum -> tables.containsKey(vacuum.subject())
                        && tables.get(vacuum.subject()).options().isEmpty()
                        && vacuum.at().isAfter(seen.costsSince())
                        && seconds(vacuum) >= MIN_TIMED_SECONDS
                        && logged.stream().noneMatch(other -> overlap(vacuum, other)))
                .mapToDouble(vacuum -> {
                    List<Event> one = List.of(vacuum);
                    double accesses = Math.max(1, mean(one, "bufferHits") + mean(one, "bufferMisses"));
                    double sleep = new Pass(0, accesses, mean(one, "buffersDirtied"))
                            .sleepSeconds(settings, mean(one, "bufferMisses") / accesses);
                    // A vacuum that mostly sleeps tells nothing of its work: the analyzes beside it are not in the log.
                    return sleep > seconds(vacuum) / 10 && settings.budget() < CostBudget.STOCK.perSecond()
                            ? Double.NaN
                            : (seconds(vacuum) - sleep) / accesses;
                })
                .filter(Double::isFinite)
                .toArray();
        return each.length < 3
                ? PassCalibration.USUAL_PAGE_SECONDS
                : Math.max(PassCalibration.USUAL_PAGE_SECONDS / MAX_FACTOR, Stats.median(each));
    }

    private static boolean overlap(Event one, Event other) {
        return !one.equals(other)
                && seconds(other) >= MIN_TIMED_SECONDS
                && one.at().isBefore(other.end())
                && other.at().isBefore(one.end());
    }

    private static double seconds(Event vacuum) {
        return (double) Duration.between(vacuum.at(), vacuum.end()).toMillis() / 1000;
    }

    private static double factor(double seen, double expected) {
        return bounded((seen + STEADYING_PAGES) / (expected + STEADYING_PAGES));
    }

    private static double bounded(double factor) {
        return Math.max(1 / MAX_FACTOR, Math.min(MAX_FACTOR, factor));
    }

    private static double mean(List<Event> vacuums, String figure) {
        return vacuums.stream()
                .mapToDouble(vacuum -> vacuum.figures().getOrDefault(figure, 0.0))
                .average()
                .orElse(0);
    }
}
