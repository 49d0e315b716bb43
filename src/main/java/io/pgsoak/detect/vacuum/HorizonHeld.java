package io.pgsoak.detect.vacuum;

import io.pgsoak.analysis.Stats;
import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.detect.vacuum.cause.HorizonHolder;
import io.pgsoak.detect.vacuum.cause.TableActivity;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Relations;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Severity;
import io.pgsoak.model.fact.Holders;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/** Something has long kept every vacuum from removing the rows that die. */
public final class HorizonHeld implements Detector {
    /** It is a notice from this share of the dead rows that make it a problem. */
    private static final double NOTICE_SHARE = 0.1;

    /**
     * What one holder holds.
     *
     * @param table the one with most of it
     * @param pace the rows that die each second
     */
    private record Held(Holders.Holder holder, String table, double rows, double bloatingRows, double pace) {}

    @Override
    public AlertName name() {
        return AlertName.HORIZON_HELD;
    }

    @Override
    public Timing timing(Duration window) {
        // It must not fire later than the alerts that follow from it.
        return new Timing(Timing.windowed(window).every(), Duration.ZERO, window.dividedBy(2), true);
    }

    @Override
    public List<Finding> judge(Scene scene) {
        Holders holders = scene.fact(Holders.class).orElse(null);
        if (holders == null) {
            return List.of();
        }
        if (!scene.covers(scene.vacuumSpan())) {
            // After a gap it is not yet known how old a holder is, but one that has gone holds nothing.
            return scene.allClear(name()).stream()
                    .filter(clear -> holders.oldest().stream()
                            .noneMatch(holder -> holder.name().equals(clear.subject())))
                    .toList();
        }
        double many = (double) scene.thresholds().deadRows();
        List<Held> held =
                HorizonHolder.all(scene).map(holder -> held(scene, holder)).toList();
        Held worst = held.stream()
                .filter(one -> one.rows >= NOTICE_SHARE * many)
                .min(Comparator.comparing(one -> one.bloatingRows < many))
                .orElse(null);
        if (worst == null) {
            // While no row dies under a sure holder, those that have died are still held.
            return scene.allClear(name()).stream()
                    .filter(clear -> held.stream()
                            .map(Held::holder)
                            .noneMatch(holder -> holder.scope() == Holders.Scope.DATABASE
                                    && holder.name().equals(clear.subject())))
                    .toList();
        }
        Holders.Holder holder = worst.holder;
        return scene.only(
                name(),
                HorizonHolder.explain(scene, holder)
                        .of(
                                holder.name(),
                                worst.bloatingRows >= many ? Severity.PROBLEM : Severity.NOTICE,
                                "About " + Words.number(worst.rows) + " dead rows "
                                        + (holder.scope() == Holders.Scope.PRUNING
                                                ? "pile up between vacuums"
                                                : "cannot be removed")
                                        + ", most in " + worst.table + ", and " + Words.number(worst.pace)
                                        + " more die each second.")
                        .confinedTo(holder.scope() == Holders.Scope.CATALOGS ? Relations.CATALOGS : ""));
    }

    /** No more rows are held than have died since it began, nor than the server counts as dead. */
    private static Held held(Scene scene, Holders.Holder holder) {
        Held sum = new Held(holder, "", 0, 0, 0);
        double most = 0;
        for (String table : scene.recent().subjects(Metric.DEAD_ROWS)) {
            TableActivity activity = new TableActivity(scene, table, scene.vacuumSpan());
            double[] dead = activity.deadRows();
            boolean pruning = holder.scope() == Holders.Scope.PRUNING;
            if (dead.length > 0 && (pruning ? activity.hotUpdated() > 0 : HorizonHolder.holds(scene, holder, table))) {
                double pace = (activity.died() + activity.hotUpdated())
                        / (double) scene.vacuumSpan().toSeconds();
                double rows =
                        Math.min(pace * (double) holder.held().toSeconds(), Stats.max(dead) + activity.uncountedRows());
                // Vacuum still removes what is not pruned, so that harms only a table that is small beside it.
                boolean bloating = !pruning
                        || rows
                                > scene.series(Metric.LIVE_ROWS.of(table))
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
}
