package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.CauseContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.history.RecentSeries;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.Metric;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** The causes that another alert has found. */
final class AlertCauses {
    private AlertCauses() {}

    /** One statement that has got dearer takes most of the extra time. */
    static Optional<Explanation> statement(SlowPeriodComparison comparison) {
        ToDoubleFunction<Alert> extra = alert -> busy(comparison.slow(), alert.subject())
                - busy(comparison.usual(), alert.subject())
                        * (comparison.hasUsual()
                                ? comparison.slow().tps() / comparison.usual().tps()
                                : 0);
        SlowPeriodComparison.Slowdown slowdown = comparison.slowdown();
        double needed = comparison.heldUp() / 2;
        return comparison.context().firing(AlertName.STATEMENT_SLOWER).stream()
                .filter(alert -> alert.diagnosis().cause() != Cause.UNKNOWN
                        && alert.diagnosis().cause() != Cause.DISK_IO
                        && comparison.slow().tps() > 0)
                .max(Comparator.comparingDouble(extra))
                .filter(alert -> extra.applyAsDouble(alert)
                        >= Math.max(needed, slowdown == null ? comparison.minSessions() / 2 : 0))
                .map(AlertCauses::of);
    }

    /** The slow seconds began as the sessions were replaced. */
    static Optional<Explanation> connectionStorm(SlowPeriodComparison comparison) {
        CauseContext context = comparison.context();
        RecentSeries age = context.series(Metric.SESSIONS_MEDIAN_AGE_SECONDS.of());
        return age.lastAt()
                .map(at -> at.minusSeconds((long) age.last().orElse(0)))
                .filter(began ->
                        Duration.between(began, comparison.from()).abs().toSeconds() <= 3)
                .flatMap(unused -> context.firing(AlertName.CONNECTIONS_EXPIRE_TOGETHER).stream()
                        .findFirst())
                .map(AlertCauses::of);
    }

    private static double busy(AggregateInterval interval, String statement) {
        return (interval.sum(Metric.STATEMENT_SECONDS.of(statement))
                        + interval.sum(Metric.STATEMENT_PLAN_SECONDS.of(statement)))
                / Math.max(1, interval.seconds());
    }

    private static Explanation of(Alert alert) {
        Diagnosis found = alert.diagnosis();
        return new Explanation(found.cause(), Explanation.Blame.SERVER, found.evidence(), found.advice());
    }
}
