package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.diagnosis.stats.WraparoundForecaster;
import io.pgsoak.history.RecentSeries;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.IdKind;
import io.pgsoak.model.ReplicationSlots;
import io.pgsoak.model.Severity;
import io.pgsoak.model.XminHolders;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/** Reaching the age for freezing is healthy. This is for a server that does not get back under it. */
public final class WraparoundRisk extends Detector {
    /** Freezing a large table takes its time, so the age may pass its limit by this factor before it counts. */
    private static final double OVERSHOOT = 1.25;
    /** From here it counts whatever the limit is. At 1.6 billion the server's own failsafe sets in. */
    private static final double DANGEROUS_AGE = 1.5e9;

    public WraparoundRisk() {
        super(AlertName.WRAPAROUND_RISK);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        Duration span = context.vacuumPeriod();
        boolean well = context.covers(span);
        for (IdKind ids : IdKind.values()) {
            double limit = context.settings().number(ids.setting(), Double.NaN);
            double[] ages = context.series(ids.serverAge()).between(context.ago(span), context.now());
            if (!context.covers(span) || ages.length < 2 || Double.isNaN(limit)) {
                return List.of();
            }
            double age = ages[ages.length - 1];
            boolean advanced = Stats.hasFallen(ages, 1);
            boolean stuck = !advanced && ages[0] > limit && age > ages[0] && age >= OVERSHOOT * limit;
            if (stuck || age >= DANGEROUS_AGE || isLosing(context, ids, limit)) {
                return List.of(fault(context, ids, limit, ages));
            }
            well &= age <= limit || (advanced && Stats.min(ages) < 2 * limit);
        }
        return well ? context.allClear(name()) : List.of();
    }

    /** Freezes finish, but each leaves the age higher than the last. */
    private static boolean isLosing(DetectorContext context, IdKind ids, double limit) {
        Duration span = context.vacuumPeriod();
        RecentSeries ages = context.series(ids.serverAge());
        double[] early = ages.between(context.ago(span.multipliedBy(3)), context.ago(span.multipliedBy(2)));
        double trough = Stats.min(ages.between(context.ago(span), context.now()));
        return early.length > 1 && trough > Math.max(Stats.max(early), 3 * limit);
    }

    private static Finding fault(DetectorContext context, IdKind ids, double limit, double[] ages) {
        double age = ages[ages.length - 1];
        Optional<String> oldest = context.recent().subjects(ids.tableAge()).stream()
                .filter(table -> context.level(ids.tableAge().of(table)).orElse(0) > Math.max(limit, 0.9 * age))
                .max(Comparator.comparingDouble(
                        table -> context.level(ids.tableAge().of(table)).orElse(0)));
        Long left = new WraparoundForecaster(context.trend(), context.config().verdictSettings())
                .forecast(ids)
                .seconds();
        return explain(context, limit, oldest)
                .of(
                        DetectorContext.SERVER,
                        Severity.PROBLEM,
                        "The oldest unfrozen " + ids.label() + " id"
                                + oldest.map(table -> ", in " + table + ",").orElse("")
                                + " has an age of " + Format.number(age) + ", against " + ids.setting() + " = "
                                + Format.number(limit)
                                + ", and " + Format.number(ages[0]) + " " + Format.duration(context.vacuumPeriod())
                                + " ago."
                                + (left == null
                                        ? ""
                                        : " At this pace writes stop in " + Format.seconds(left.doubleValue()) + "."));
    }

    private static Explanation explain(DetectorContext context, double limit, Optional<String> oldest) {
        // Nothing newer than the horizon can be frozen.
        Optional<Explanation> held = HorizonHolder.all(context)
                .filter(holder -> holder.scope() == XminHolders.Scope.DATABASE
                        || holder.scope() == XminHolders.Scope.OTHER_DATABASE)
                .findFirst()
                .filter(holder -> (double) holder.ageXids() > limit / 2)
                .map(holder -> HorizonHolder.explain(context, holder));
        Optional<Explanation> slot = context.fact(ReplicationSlots.class).stream()
                .flatMap(slots -> slots.slots().stream())
                .filter(candidate -> (double) candidate.catalogAgeXids() > limit)
                .findFirst()
                .map(old -> new Explanation(
                        Cause.REPLICATION_SLOT,
                        Explanation.Blame.SERVER,
                        "The slot " + old.name() + " keeps the catalogs from being frozen, and is "
                                + Format.count(old.catalogAgeXids(), "transaction") + " behind.",
                        "Have its consumer catch up, or run SELECT pg_drop_replication_slot('" + old.name() + "');"));
        String table = oldest.orElse("");
        // A freeze comes even where autovacuum is off, and whatever the naptime.
        Explanation served = VacuumCauses.explain(
                new VacuumBacklog(context, table, DeadRows.service(context, table), context.vacuumPeriod()),
                cause -> EnumSet.of(
                                Cause.LOCK_CONFLICT, Cause.COST_THROTTLED, Cause.WORKERS_BUSY, Cause.MEMORY_TOO_SMALL)
                        .contains(cause));
        return held.or(() -> slot)
                .orElse(
                        served.cause() != Cause.UNKNOWN
                                ? served
                                : Explanation.unknown(
                                        "",
                                        "Find the oldest database by age(datfrozenxid) in pg_database, and its oldest table by age(relfrozenxid) in pg_class. Run VACUUM (FREEZE, VERBOSE) on that."));
    }
}
