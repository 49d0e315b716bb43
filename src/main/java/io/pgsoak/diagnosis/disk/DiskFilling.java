package io.pgsoak.diagnosis.disk;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.projection.DiskFullForecaster;
import io.pgsoak.diagnosis.stats.Forecast;
import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import java.util.List;
import java.util.Optional;

/** The disk will be full: a problem if that falls within the run, and a notice if it comes soon after. */
public final class DiskFilling extends Detector {
    /** Until then, growth may just be tables taking the free space that they then reuse. */
    private static final double SETTLING_SECONDS = 1800;
    /** Once the run has settled, growth that is not explained counts for this many times as long as it has been seen. */
    private static final double REACH = 30;
    /** No growth is worth a notice for more than this many times as long. */
    private static final double FARTHEST_NOTICE = 1000;

    public DiskFilling() {
        super(AlertName.DISK_FILLING, Timing::lasting);
    }

    @Override
    public boolean canDowngrade() {
        return true;
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        if (context.level(Metric.DATABASE_SIZE_BYTES.of()).isEmpty()) {
            return List.of();
        }
        DiskFullForecaster outlook =
                new DiskFullForecaster(context.trend(), context.config().verdictSettings(), context.model());
        Forecast forecast = outlook.forecast();
        if (forecast.outlook() == Forecast.Outlook.UNKNOWN) {
            return List.of();
        }
        double seconds = requireNonNullElse(forecast.seconds(), Long.MAX_VALUE).doubleValue();
        double horizon = (double) context.thresholds().diskHorizon().toSeconds();
        double left = context.left() == null ? horizon : (double) context.left().toSeconds();
        if (seconds > 1.5 * Math.max(horizon, left)) {
            return context.allClear(name());
        }
        Optional<Explanation> explanation = explain(context, outlook, seconds);
        // Live data grows in fits and starts, but the other explanations end with what they rest on.
        boolean mayGoOn = outlook.database().isNotSlowing()
                && context.alerts().firing(name()).stream()
                        .allMatch(alert -> alert.diagnosis().cause() == Cause.LIVE_GROWTH);
        if (explanation.isEmpty() && !mayGoOn) {
            return context.allClear(name());
        }
        double noticeHorizon =
                Math.min(horizon, FARTHEST_NOTICE * outlook.database().seconds());
        if (seconds > Math.max(noticeHorizon, left) || !outlook.isSteady()) {
            return List.of();
        }
        return explanation.stream()
                .map(why -> why.of(
                        DetectorContext.SERVER, seconds <= left ? Severity.PROBLEM : Severity.NOTICE, forecast.text()))
                .toList();
    }

    @Override
    public Optional<Finding> onInput(EngineInput input, RecentHistory recent, RunTrend trend, String schema) {
        return input instanceof Event event ? DiskGuard.finding(event, recent, trend) : Optional.empty();
    }

    /** Empty where there is no reason to think that the growth will go on for that long. */
    private static Optional<Explanation> explain(DetectorContext context, DiskFullForecaster outlook, double seconds) {
        double database = outlook.database().pace();
        double elapsed = context.trend().seconds();
        Optional<Diagnosis> retained = first(context, AlertName.WAL_RETAINED);
        if (outlook.retained().pace() > Math.max(0, database)) {
            return retained.flatMap(
                    why -> explanation(why.cause(), outlook.retained(), "WAL that is kept", why.advice()));
        }
        if (outlook.foreign().pace() > Math.max(0, database)) {
            return Optional.of(Explanation.unknown(
                    "Most of it is neither the database nor its WAL.",
                    "Look for logs, archived WAL, backups or other databases on the same disk."));
        }
        Growth live = outlook.live();
        Growth bloat = outlook.bloat();
        Optional<Diagnosis> bloatAlert =
                first(context, AlertName.BLOAT_GROWING).or(() -> first(context, AlertName.VACUUM_BEHIND));
        boolean credible = seconds <= 3 * elapsed
                || (elapsed >= SETTLING_SECONDS
                        && seconds <= REACH * elapsed
                        && outlook.database().isNotSlowing());
        if (seconds > 0 && database < outlook.pace() / 4) {
            return Optional.of(new Explanation(
                            Cause.MAX_WAL_SIZE,
                            Explanation.Blame.SERVER,
                            "Most of it is WAL, which may take more room than there is.",
                            "Lower " + context.settings().now("max_wal_size") + ", or give the server a larger disk."))
                    .filter(unused -> credible);
        }
        if (bloat.isSteady()
                && bloat.pace() > (bloatAlert.isPresent() ? 1 : 3) * live.pace()
                && (bloatAlert.isPresent() || credible)) {
            return explanation(
                    Cause.BLOAT,
                    bloat,
                    "bloat",
                    bloatAlert
                            .map(Diagnosis::advice)
                            .orElse(
                                    "Vacuum more often, so that tables reuse their room, or give the server a larger disk."));
        }
        if (live.isNotSlowing() && live.slowest() > live.fastest() / 3 && live.pace() >= database / 4) {
            return explanation(
                    Cause.LIVE_GROWTH,
                    live,
                    "live data",
                    "No vacuum can help with live data. Delete old rows, or give the server a larger disk."
                            + (context.isWatched() ? "" : " workload.growth = steady keeps the data level."));
        }
        return credible
                ? Optional.of(Explanation.unknown(
                        "", "See which relations grow, in 'pgsoak report', and whether max_wal_size fits the disk."))
                : Optional.empty();
    }

    private static Optional<Diagnosis> first(DetectorContext context, AlertName name) {
        return context.alerts().rootProblem(name).map(Alert::diagnosis);
    }

    private static Optional<Explanation> explanation(Cause cause, Growth growth, String what, String advice) {
        return Optional.of(new Explanation(
                cause,
                Explanation.Blame.SERVER,
                Format.bytes(growth.pace() * 3600) + " an hour is " + what + ".",
                advice));
    }
}
