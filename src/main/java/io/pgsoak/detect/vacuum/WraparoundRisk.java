package io.pgsoak.detect.vacuum;

import io.pgsoak.analysis.Stats;
import io.pgsoak.analysis.forecast.FreezeOutlook;
import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.detect.vacuum.cause.Backlog;
import io.pgsoak.detect.vacuum.cause.HorizonHolder;
import io.pgsoak.detect.vacuum.cause.VacuumCauses;
import io.pgsoak.history.Series;
import io.pgsoak.model.IdKind;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Severity;
import io.pgsoak.model.fact.Holders;
import io.pgsoak.model.fact.Slots;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/** Reaching the age for freezing is healthy. This is for a server that does not get back under it. */
public final class WraparoundRisk implements Detector {
    /** Freezing a large table takes its time, so the age may pass its limit by this factor before it counts. */
    private static final double OVERSHOOT = 1.25;
    /** From here it counts whatever the limit is. At 1.6 billion the server's own failsafe sets in. */
    private static final double DANGEROUS_AGE = 1.5e9;

    @Override
    public AlertName name() {
        return AlertName.WRAPAROUND_RISK;
    }

    @Override
    public List<Finding> judge(Scene scene) {
        Duration span = scene.vacuumSpan();
        boolean well = scene.covers(span);
        for (IdKind ids : IdKind.values()) {
            double limit = scene.settings().number(ids.setting(), Double.NaN);
            double[] ages = scene.series(ids.serverAge()).between(scene.ago(span), scene.now());
            if (!scene.covers(span) || ages.length < 2 || Double.isNaN(limit)) {
                return List.of();
            }
            double age = ages[ages.length - 1];
            boolean advanced = Stats.hasFallen(ages, 1);
            boolean stuck = !advanced && ages[0] > limit && age > ages[0] && age >= OVERSHOOT * limit;
            if (stuck || age >= DANGEROUS_AGE || isLosing(scene, ids, limit)) {
                return List.of(fault(scene, ids, limit, ages));
            }
            well &= age <= limit || (advanced && Stats.min(ages) < 2 * limit);
        }
        return well ? scene.allClear(name()) : List.of();
    }

    /** Freezes finish, but each leaves the age higher than the last. */
    private static boolean isLosing(Scene scene, IdKind ids, double limit) {
        Duration span = scene.vacuumSpan();
        Series ages = scene.series(ids.serverAge());
        double[] early = ages.between(scene.ago(span.multipliedBy(3)), scene.ago(span.multipliedBy(2)));
        double foot = Stats.min(ages.between(scene.ago(span), scene.now()));
        return early.length > 1 && foot > Math.max(Stats.max(early), 3 * limit);
    }

    private static Finding fault(Scene scene, IdKind ids, double limit, double[] ages) {
        double age = ages[ages.length - 1];
        Optional<String> oldest = scene.recent().subjects(ids.tableAge()).stream()
                .filter(table -> scene.level(ids.tableAge().of(table)).orElse(0) > Math.max(limit, 0.9 * age))
                .max(Comparator.comparingDouble(
                        table -> scene.level(ids.tableAge().of(table)).orElse(0)));
        Long left = new FreezeOutlook(scene.course(), scene.config().terms())
                .forecast(ids)
                .seconds();
        return explain(scene, limit, oldest)
                .of(
                        Scene.SERVER,
                        Severity.PROBLEM,
                        "The oldest unfrozen " + ids.label() + " id"
                                + oldest.map(table -> ", in " + table + ",").orElse("")
                                + " has an age of " + Words.number(age) + ", against " + ids.setting() + " = "
                                + Words.number(limit)
                                + ", and " + Words.number(ages[0]) + " " + Words.duration(scene.vacuumSpan()) + " ago."
                                + (left == null
                                        ? ""
                                        : " At this pace writes stop in " + Words.seconds(left.doubleValue()) + "."));
    }

    private static Explanation explain(Scene scene, double limit, Optional<String> oldest) {
        // Nothing newer than the horizon can be frozen.
        Optional<Explanation> held = HorizonHolder.all(scene)
                .filter(holder ->
                        holder.scope() == Holders.Scope.DATABASE || holder.scope() == Holders.Scope.OTHER_DATABASE)
                .findFirst()
                .filter(holder -> (double) holder.ageXids() > limit / 2)
                .map(holder -> HorizonHolder.explain(scene, holder));
        Optional<Explanation> slot = scene.fact(Slots.class).stream()
                .flatMap(slots -> slots.slots().stream())
                .filter(candidate -> (double) candidate.catalogAgeXids() > limit)
                .findFirst()
                .map(old -> new Explanation(
                        Cause.REPLICATION_SLOT,
                        Explanation.Blame.SERVER,
                        "The slot " + old.name() + " keeps the catalogs from being frozen, and is "
                                + Words.count(old.catalogAgeXids(), "transaction") + " behind.",
                        "Have its consumer catch up, or run SELECT pg_drop_replication_slot('" + old.name() + "');"));
        String table = oldest.orElse("");
        // A freeze comes even where autovacuum is off, and whatever the nap.
        Explanation served = VacuumCauses.explain(
                new Backlog(scene, table, DeadRows.service(scene, table), scene.vacuumSpan()),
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
