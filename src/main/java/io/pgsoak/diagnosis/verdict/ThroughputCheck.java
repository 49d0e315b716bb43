package io.pgsoak.diagnosis.verdict;

import io.pgsoak.diagnosis.stats.ScheduleLag;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.diagnosis.stats.ThroughputDropFinder;
import io.pgsoak.diagnosis.throughput.ThroughputStall;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import java.util.Optional;

/** The load that was asked for was carried, and throughput is level. */
final class ThroughputCheck {
    private static final int BLOCKS = 15;
    private static final double MAX_DROPPED = 0.01;

    private ThroughputCheck() {}

    static Optional<Assessment> assess(Evidence run) {
        CheckAlerts problems = CheckAlerts.of(
                run,
                AlertName.RATE_NOT_MET,
                AlertName.THROUGHPUT_SHIFT,
                AlertName.THROUGHPUT_DECAY,
                AlertName.THROUGHPUT_VARIANCE,
                AlertName.CHECKPOINT_STALL);
        return problems.standing()
                .or(() -> unserved(run))
                .or(() -> CheckAlerts.of(run, AlertName.RATE_NOT_MET).notice().map(Assessment::doubtful))
                .or(() -> CheckAlerts.of(run, AlertName.THROUGHPUT_SHIFT, AlertName.THROUGHPUT_DECAY)
                        .notice()
                        .or(() -> fall(run))
                        .map(text -> Assessment.notLevel(text, run)))
                .or(() -> Optional.of(Assessment.ok("Throughput held at "
                        + Format.number(
                                run.transactions() / (double) run.elapsed().toSeconds()) + " a second."
                        + problems.overcome())));
    }

    private static Optional<Assessment> unserved(Evidence run) {
        double done = run.transactions();
        double dropped = run.total(Metric.TRANSACTIONS_DROPPED);
        double due = done + dropped + run.total(Metric.TRANSACTION_ERRORS);
        String text = Format.percent(dropped / due) + " of the transactions that were due were never started.";
        if (run.ending() != null && dropped >= ThroughputStall.MIN_MISSED && dropped >= ErrorsCheck.NEARLY_ALL * due) {
            return Optional.of(Assessment.failing(text));
        }
        if (done == 0) {
            return Optional.of(Assessment.doubtful("No transaction has finished."));
        }
        RunTrend trend = run.trend();
        AggregateInterval lately = trend.between(trend.seconds() - run.windowSeconds(), trend.seconds());
        // What was dropped in a stall or an outage that is over is for the check of availability to weigh.
        boolean dropping = lately.sum(Metric.TRANSACTIONS_DROPPED) > MAX_DROPPED * lately.tps() * lately.seconds();
        boolean interrupted = !CheckAlerts.of(
                        run, AlertName.TARGET_DOWN, AlertName.THROUGHPUT_STALL, AlertName.RATE_NOT_MET)
                .alerts()
                .isEmpty();
        if (dropped > MAX_DROPPED * done && (dropping || !interrupted)) {
            return Optional.of(Assessment.doubtful(text));
        }
        AggregateInterval last = trend.between(trend.seconds() - trend.resolution(), trend.seconds());
        // The backlog of a stall may have been made up within that time.
        boolean still =
                trend.timedTypes().stream().anyMatch(type -> trend.curve(type).last() >= ScheduleLag.of(last) / 4);
        return ScheduleLag.isFar(last) && still
                ? Optional.of(Assessment.notLevel(
                        "At the end, the load was " + Format.seconds(ScheduleLag.of(last)) + " behind its schedule.",
                        run))
                : Optional.empty();
    }

    private static Optional<String> fall(Evidence run) {
        RunTrend trend = run.trend();
        if (trend.rateSince() == 0 && run.has(Metric.RATE_SCHEDULED_TPS)) {
            return Optional.empty();
        }
        double from = ThroughputDropFinder.warmUp(trend, run.verdictSettings().window());
        TrendSeries throughput = trend.curve(Metric.THROUGHPUT_TPS.of());
        double fall = -Stats.drift(throughput.blocks(from, trend.seconds(), BLOCKS));
        // Three standard errors of the difference between two thirds of the run, for random arrivals.
        double byChance = 3 * Math.sqrt(2 * 3 / throughput.sum(from, trend.seconds()));
        return fall >= Math.max(run.verdictSettings().fall(), byChance)
                ? Optional.of("Throughput fell by " + Format.percent(fall) + ".")
                : Optional.empty();
    }
}
