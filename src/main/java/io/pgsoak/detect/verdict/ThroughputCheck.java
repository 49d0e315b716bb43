package io.pgsoak.detect.verdict;

import io.pgsoak.analysis.Falls;
import io.pgsoak.analysis.ScheduleLag;
import io.pgsoak.analysis.Stats;
import io.pgsoak.detect.throughput.ThroughputStall;
import io.pgsoak.history.Course;
import io.pgsoak.history.Curve;
import io.pgsoak.history.Stretch;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import java.util.Optional;

/** The load that was asked for was carried, and throughput is level. */
final class ThroughputCheck {
    private static final int BLOCKS = 15;
    private static final double MAX_DROPPED = 0.01;

    private ThroughputCheck() {}

    static Optional<Assessment> assess(Evidence run) {
        Problems problems = Problems.of(
                run,
                AlertName.RATE_NOT_MET,
                AlertName.THROUGHPUT_SHIFT,
                AlertName.THROUGHPUT_DECAY,
                AlertName.THROUGHPUT_VARIANCE,
                AlertName.CHECKPOINT_STALL);
        return problems.standing()
                .or(() -> unserved(run))
                .or(() -> Problems.of(run, AlertName.RATE_NOT_MET).notice().map(Assessment::doubtful))
                .or(() -> Problems.of(run, AlertName.THROUGHPUT_SHIFT, AlertName.THROUGHPUT_DECAY)
                        .notice()
                        .or(() -> fall(run))
                        .map(text -> Assessment.notLevel(text, run)))
                .or(() -> Optional.of(Assessment.ok("Throughput held at "
                        + Words.number(
                                run.transactions() / (double) run.elapsed().toSeconds()) + " a second."
                        + problems.overcome())));
    }

    private static Optional<Assessment> unserved(Evidence run) {
        double done = run.transactions();
        double dropped = run.total(Metric.TRANSACTIONS_DROPPED);
        double due = done + dropped + run.total(Metric.TRANSACTION_ERRORS);
        String text = Words.percent(dropped / due) + " of the transactions that were due were never started.";
        if (run.ending() != null
                && dropped >= ThroughputStall.FEWEST_MISSED
                && dropped >= ErrorsCheck.NEARLY_ALL * due) {
            return Optional.of(Assessment.failing(text));
        }
        if (done == 0) {
            return Optional.of(Assessment.doubtful("No transaction has finished."));
        }
        Course course = run.course();
        Stretch lately = course.between(course.seconds() - run.windowSeconds(), course.seconds());
        // What was dropped in a stall or an outage that is over is for the check of availability to weigh.
        boolean dropping = lately.sum(Metric.TRANSACTIONS_DROPPED) > MAX_DROPPED * lately.tps() * lately.seconds();
        boolean interrupted = !Problems.of(
                        run, AlertName.TARGET_DOWN, AlertName.THROUGHPUT_STALL, AlertName.RATE_NOT_MET)
                .alerts()
                .isEmpty();
        if (dropped > MAX_DROPPED * done && (dropping || !interrupted)) {
            return Optional.of(Assessment.doubtful(text));
        }
        Stretch last = course.between(course.seconds() - course.grain(), course.seconds());
        // The backlog of a stall may have been made up within that time.
        boolean still =
                course.timedTypes().stream().anyMatch(type -> course.curve(type).last() >= ScheduleLag.of(last) / 4);
        return ScheduleLag.isFar(last) && still
                ? Optional.of(Assessment.notLevel(
                        "At the end, the load was " + Words.seconds(ScheduleLag.of(last)) + " behind its schedule.",
                        run))
                : Optional.empty();
    }

    private static Optional<String> fall(Evidence run) {
        Course course = run.course();
        if (course.rateSince() == 0 && run.has(Metric.RATE_SCHEDULED_TPS)) {
            return Optional.empty();
        }
        double from = Falls.warmUp(course, run.terms().window());
        Curve throughput = course.curve(Metric.THROUGHPUT_TPS.of());
        double fall = -Stats.drift(throughput.blocks(from, course.seconds(), BLOCKS));
        // Three standard errors of the difference between two thirds of the run, for random arrivals.
        double byChance = 3 * Math.sqrt(2 * 3 / throughput.sum(from, course.seconds()));
        return fall >= Math.max(run.terms().fall(), byChance)
                ? Optional.of("Throughput fell by " + Words.percent(fall) + ".")
                : Optional.empty();
    }
}
