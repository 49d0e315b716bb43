package io.pgsoak.diagnosis.projection;

import io.pgsoak.diagnosis.projection.TableModel.Obstacle;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.FactChange;
import io.pgsoak.model.Metric;
import io.pgsoak.model.RelationNames;
import io.pgsoak.model.XminHolders;
import java.util.Comparator;
import java.util.Optional;

/** What has kept vacuum from a table for so long that it is taken to stay. */
final class Obstacles {
    /** One counts once it has lasted for this share of the run, or for so many seconds. */
    private static final double LASTING_SHARE = 1.0 / 3;

    private static final double LASTING_SECONDS = 1800;
    /** A simulated analyze holds the horizon by itself. */
    private static final String ANALYZE = "(autovacuum worker";

    private final Observations seen;
    private final double end;
    private final double since;

    Obstacles(Observations seen) {
        this.seen = seen;
        end = seen.seconds();
        since = end - Math.min(LASTING_SECONDS, LASTING_SHARE * end);
    }

    Obstacle of(String table) {
        if (seen.curve(Metric.VACUUM_LOCKED_OUT.of(table)).mean(since, end) > 0.95 && vacuums(table) == 0) {
            return Obstacle.LOCK;
        }
        if (holder(XminHolders.Scope.DATABASE).isPresent()
                || (RelationNames.isCatalog(table)
                        && holder(XminHolders.Scope.CATALOGS).isPresent())
                || (holder(XminHolders.Scope.OTHER_DATABASE).isPresent() && removesNothing(table))) {
            return Obstacle.HORIZON;
        }
        // One reset leaves the lost count where it is, and each further one adds to it.
        TrendSeries lost = seen.curve(Metric.DEAD_ROWS_UNCOUNTED.of(table));
        double middle = (since + end) / 2;
        return lost.from() <= since
                        && lost.to() > middle
                        && lost.at(end) > lost.at(since)
                        && lost.at(since) > lost.at(lost.from())
                        && vacuums(table) == 0
                ? Obstacle.STATISTICS_RESETS
                : Obstacle.NONE;
    }

    /** The one that has held the horizon longest. */
    Optional<FactChange> holder(XminHolders.Scope scope) {
        return seen.holders.values().stream()
                .filter(holder -> holder.subject().endsWith(" " + scope.label())
                        && !String.valueOf(holder.value()).contains(ANALYZE)
                        && heldSince(holder, scope) <= since)
                .min(Comparator.comparing(FactChange::since));
    }

    /** The age of the horizon, if that is held in this database; NaN otherwise. */
    double heldAgeXids() {
        return holder(XminHolders.Scope.DATABASE)
                .map(holder ->
                        seen.curve(Metric.HORIZON_AGE_XIDS.of(kind(holder))).last())
                .orElse(Double.NaN);
    }

    private double heldSince(FactChange holder, XminHolders.Scope scope) {
        double held = scope == XminHolders.Scope.DATABASE
                ? seen.curve(Metric.HORIZON_HELD_SECONDS.of(kind(holder))).last()
                : Double.NaN;
        // A standby that is a minute behind is a holder all the time, and yet its horizon moves on.
        return Double.isNaN(held) ? seen.trend.secondAt(holder.since()) : end - held;
    }

    private static String kind(FactChange holder) {
        return holder.subject().substring(0, holder.subject().indexOf(' '));
    }

    private boolean removesNothing(String table) {
        TrendSeries dead = seen.curve(Metric.DEAD_ROWS.of(table));
        return vacuums(table) >= 2 && !(dead.lastFall(0.8) > since);
    }

    private double vacuums(String table) {
        return seen.curve(Metric.AUTOVACUUMS.of(table)).sum(since, end);
    }
}
