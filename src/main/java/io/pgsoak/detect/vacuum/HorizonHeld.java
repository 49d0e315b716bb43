package io.pgsoak.detect.vacuum;

import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.detect.vacuum.cause.HorizonHolder;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Severity;
import io.pgsoak.model.fact.Holders;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Something has long kept every vacuum from removing the rows that die. */
public final class HorizonHeld implements Detector {
    /** It is a notice from this share of the dead rows that make it a problem. */
    private static final double NOTICE_SHARE = 0.1;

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
        Holders.Holder holder = HorizonHolder.find(scene).orElse(null);
        if (holder == null) {
            return scene.allClear(name());
        }
        Instant from = scene.ago(scene.vacuumSpan());
        double died = scene.recent().sum(Metric.ROWS_UPDATED, from, scene.now())
                + scene.recent().sum(Metric.ROWS_DELETED, from, scene.now());
        double pace = died / (double) scene.vacuumSpan().toSeconds();
        double kept = pace * (double) holder.held().toSeconds();
        double many = (double) scene.thresholds().deadRows();
        if (kept < NOTICE_SHARE * many) {
            return List.of();
        }
        return scene.only(
                name(),
                HorizonHolder.explain(scene, holder)
                        .of(
                                holder.name(),
                                kept >= many ? Severity.PROBLEM : Severity.NOTICE,
                                "About " + Words.number(kept) + " dead rows cannot be removed, and "
                                        + Words.number(pace) + " more die each second."));
    }
}
