package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.RelationNames;
import io.pgsoak.model.Severity;
import io.pgsoak.model.XminHolders;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Something has long kept every vacuum from removing the rows that die. */
public final class HorizonHeld extends Detector {
    /** It is a notice from this share of the dead rows that make it a problem. */
    private static final double NOTICE_SHARE = 0.1;

    /**
     * What one holder holds.
     *
     * @param table the one with most of it
     * @param pace the rows that die each second
     */
    private record Held(XminHolders.Holder holder, String table, double rows, double bloatingRows, double pace) {}

    public HorizonHeld() {
        // It must not fire later than the alerts that follow from it.
        super(
                AlertName.HORIZON_HELD,
                window -> new Timing(Timing.windowed(window).every(), Duration.ZERO, window.dividedBy(2), true));
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        XminHolders holders = context.fact(XminHolders.class).orElse(null);
        if (holders == null) {
            return List.of();
        }
        if (!context.covers(context.vacuumPeriod())) {
            // After a gap it is not yet known how old a holder is, but one that has gone holds nothing.
            return context.allClear(name()).stream()
                    .filter(clear -> holders.oldest().stream()
                            .noneMatch(holder -> holder.name().equals(clear.subject())))
                    .toList();
        }
        double many = (double) context.thresholds().deadRows();
        List<Held> held =
                HorizonHolder.all(context).map(holder -> held(context, holder)).toList();
        Held worst = held.stream()
                .filter(one -> one.rows >= NOTICE_SHARE * many)
                .min(Comparator.comparing(one -> one.bloatingRows < many))
                .orElse(null);
        if (worst == null) {
            // While no row dies under a sure holder, those that have died are still held.
            return context.allClear(name()).stream()
                    .filter(clear -> held.stream()
                            .map(Held::holder)
                            .noneMatch(holder -> holder.scope() == XminHolders.Scope.DATABASE
                                    && holder.name().equals(clear.subject())))
                    .toList();
        }
        XminHolders.Holder holder = worst.holder;
        return context.only(
                name(),
                HorizonHolder.explain(context, holder)
                        .of(
                                holder.name(),
                                worst.bloatingRows >= many ? Severity.PROBLEM : Severity.NOTICE,
                                "About " + Format.number(worst.rows) + " dead rows "
                                        + (holder.scope() == XminHolders.Scope.PRUNING
                                                ? "pile up between vacuums"
                                                : "cannot be removed")
                                        + ", most in " + worst.table + ", and " + Format.number(worst.pace)
                                        + " more die each second.")
                        .confinedTo(holder.scope() == XminHolders.Scope.CATALOGS ? RelationNames.CATALOGS : ""));
    }

    /** No more rows are held than have died since it began, nor than the server counts as dead. */
    private static Held held(DetectorContext context, XminHolders.Holder holder) {
        Held sum = new Held(holder, "", 0, 0, 0);
        double most = 0;
        for (String table : context.recent().subjects(Metric.DEAD_ROWS)) {
            TableActivity activity = new TableActivity(context, table, context.vacuumPeriod());
            double[] dead = activity.deadRows();
            boolean pruning = holder.scope() == XminHolders.Scope.PRUNING;
            if (dead.length > 0
                    && (pruning ? activity.hotUpdated() > 0 : HorizonHolder.holds(context, holder, table))) {
                double pace = (activity.died() + activity.hotUpdated())
                        / (double) context.vacuumPeriod().toSeconds();
                double rows =
                        Math.min(pace * (double) holder.held().toSeconds(), Stats.max(dead) + activity.uncountedRows());
                // Vacuum still removes what is not pruned, so that harms only a table that is small beside it.
                boolean bloating = !pruning
                        || rows
                                > context.series(Metric.LIVE_ROWS.of(table))
                                        .last()
                                        .orElse(0);
                sum = new Held(
                        holder,
                        rows > most ? table : sum.table,
                        sum.rows + rows,
                        sum.bloatingRows + (bloating ? rows : 0),
                        sum.pace + pace);
                most = Math.max(most, rows);
            }
        }
        return sum;
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        return HorizonHolder.all(context)
                .filter(holder -> holder.name().equals(subject))
                .findFirst()
                .map(holder -> context.ago(holder.held()));
    }
}
