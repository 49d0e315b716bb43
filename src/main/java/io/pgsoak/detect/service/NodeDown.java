package io.pgsoak.detect.service;

import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.history.Series;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** One node of a cluster does not answer, whatever the others get done. */
public final class NodeDown implements Detector {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    @Override
    public AlertName name() {
        return AlertName.TARGET_DOWN;
    }

    @Override
    public Timing timing(Duration window) {
        return Timing.prompt(Duration.ofSeconds(2));
    }

    @Override
    public List<Finding> judge(Scene scene) {
        Series up = scene.series(Metric.TARGET_UP.of());
        Instant since = up.holdsSince(value -> value == 0).orElse(null);
        if (since == null) {
            return up.isEmpty() ? List.of() : scene.allClear(name());
        }
        Duration down = Duration.between(since, scene.now());
        return down.compareTo(PATIENCE) < 0
                ? List.of()
                : List.of(TargetDown.refusedProbe(scene, down)
                        .orElseGet(() -> Explanation.unknown(
                                        "", "Check that it runs, and that pgsoak's login can reach it. Read its log.")
                                .of(
                                        "target",
                                        Severity.PROBLEM,
                                        "The node has failed every probe for " + Words.duration(down) + ".")));
    }
}
