package io.pgsoak.detect.service;

import io.pgsoak.analysis.Attempts;
import io.pgsoak.analysis.ErrorLog;
import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.history.Course;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Tick;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Transactions keep failing, on a server that is up: a share of all, or most of one type, however rare that is. */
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
        if (scene.recent().all(Metric.TRANSACTION_ERRORS).isEmpty()
                || !scene.covers(window)
                || scene.alerts().hasFiredSince(AlertName.TARGET_DOWN, scene.ago(window))) {
            return List.of();
        }
        List<Finding> ofAll = ofAll(scene);
        boolean named = ofAll.stream().anyMatch(finding -> finding.fault() != null);
        // The alert on all names the types that fail.
        return Stream.concat(ofAll.stream(), named ? Stream.of() : ofTypes(scene))
                .toList();
    }

    private Stream<Finding> ofTypes(Scene scene) {
        return scene.recent().subjects(Metric.TRANSACTION_ERRORS).stream()
                .filter(type -> !type.equals(Scene.WORKLOAD))
                .flatMap(type -> ofType(scene, type).stream());
    }

    /** It looks as far back as it takes to find enough attempts. */
    private Optional<Finding> ofType(Scene scene, String type) {
        Course course = scene.course();
        double end = course.seconds();
        double window = (double) scene.window().toSeconds();
        boolean fires = scene.alerts().firing(name()).stream()
                .anyMatch(alert -> alert.subject().equals(type));
        if (!fires && course.curve(Metric.TRANSACTION_ERRORS.of(type)).sum(end - window, end) == 0) {
            return Optional.empty();
        }
        for (double seconds = window; seconds < 2 * end; seconds *= 2) {
            Attempts attempts = Attempts.of(course.between(end - seconds, end), type);
            if (attempts.done() > attempts.failed()) {
                return Optional.of(Finding.clear(type));
            }
            // A burst, as when all connections are cut at once, is over within half the time.
            if (attempts.mostlyFail()
                    && Attempts.of(course.between(end - seconds / 2, end), type).failed() > 0) {
                return Optional.of(fault(
                        type,
                        attempts.text() + " in " + Words.seconds(Math.min(seconds, end)) + "."
                                + ErrorLog.sentence(
                                        scene.recent().events(Event.Kind.TRANSACTION_FAILED, Instant.EPOCH), type)));
            }
        }
        return Optional.empty();
    }

    private static Finding fault(String subject, String evidence) {
        return Explanation.unknown(
                        "",
                        "The server's log has each error in full. Look for a time limit, a lost privilege, a changed table or a full disk.")
                .of(subject, Severity.PROBLEM, evidence);
    }

    private static List<Finding> ofAll(Scene scene) {
        Duration window = scene.window();
        Instant from = scene.ago(window);
        Instant middle = scene.ago(window.dividedBy(2));
        double most = scene.thresholds().errors();
        if (share(scene, middle, scene.now()) < most / 2) {
            return scene.isFiring(AlertName.ERRORS_RISING) ? List.of(Finding.clear(Scene.WORKLOAD)) : List.of();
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
        String error = scene.tick() instanceof Tick.Driven tick ? tick.lastError() : "";
        return List.of(fault(
                Scene.WORKLOAD,
                Words.count(Math.rint(early + late), "transaction") + " ("
                        + Words.percent(share(scene, from, scene.now()))
                        + ") failed or went unanswered in " + Words.duration(window)
                        + (types.isEmpty() || scene.tick() instanceof Tick.Counted ? "" : ", of " + Words.list(types))
                        + "."
                        + (error.isEmpty() ? "" : " The last error was: " + error + ".")));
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
