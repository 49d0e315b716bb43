package io.pgsoak.detect.service;

import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Tick;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Transactions keep failing, on a server that is up. */
public final class ErrorsRising implements Detector {
    /** In each half of the window. A burst, as when all connections are cut at once, falls into one. */
    private static final int FEWEST = 3;

    @Override
    public AlertName name() {
        return AlertName.ERRORS_RISING;
    }

    @Override
    public List<Finding> judge(Scene scene) {
        Duration window = scene.window();
        if (!(scene.tick() instanceof Tick.Driven tick)
                || !scene.covers(window)
                || scene.alerts().hasFiredSince(AlertName.TARGET_DOWN, scene.ago(window))) {
            return List.of();
        }
        Instant from = scene.ago(window);
        Instant middle = scene.ago(window.dividedBy(2));
        double most = scene.thresholds().errors();
        if (share(scene, middle, scene.now()) < most / 2) {
            return scene.allClear(name());
        }
        double early = failed(scene, from, middle);
        double late = failed(scene, middle, scene.now());
        if (Math.min(early, late) < FEWEST
                || Math.min(share(scene, from, middle), share(scene, middle, scene.now())) < most) {
            return List.of();
        }
        List<String> types = scene.recent().subjects(Metric.TRANSACTION_ERRORS).stream()
                .filter(type -> scene.series(Metric.TRANSACTION_ERRORS.of(type)).sum(from, scene.now()) > 0)
                .toList();
        return List.of(Explanation.unknown(
                        tick.lastError().isEmpty() ? "" : "The last error was: " + tick.lastError() + ".",
                        "The server's log has each error in full. Look for a time limit, a lost privilege, a changed table or a full disk.")
                .of(
                        Scene.WORKLOAD,
                        Severity.PROBLEM,
                        Words.count(early + late, "transaction") + " (" + Words.percent(share(scene, from, scene.now()))
                                + ") failed or went unanswered in " + Words.duration(window)
                                + (types.isEmpty() ? "" : ", of " + Words.list(types)) + "."));
    }

    private static double failed(Scene scene, Instant from, Instant to) {
        return scene.recent().sum(Metric.TRANSACTION_ERRORS, from, to)
                + scene.recent().sum(Metric.TRANSACTIONS_UNKNOWN, from, to);
    }

    private static double share(Scene scene, Instant from, Instant to) {
        double failed = failed(scene, from, to);
        return failed == 0
                ? 0
                : failed / (failed + scene.series(Metric.THROUGHPUT_TPS.of()).sum(from, to));
    }
}
