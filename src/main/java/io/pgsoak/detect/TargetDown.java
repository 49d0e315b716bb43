package io.pgsoak.detect;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.history.Series;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Diagnosis;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The server answers neither the probe nor the load. */
final class TargetDown implements Detector {
    private static final String SUBJECT = "target";
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private @Nullable Instant downSince;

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
        if (up.isEmpty()) {
            return List.of();
        }
        Optional<Instant> failingSince = up.holdsSince(value -> value == 0);
        // A server that carries load is up, even if it has no connection to spare for the probe.
        if (failingSince.isEmpty() || Arrays.stream(scene.throughput(PATIENCE)).sum() > 0) {
            downSince = null;
            return List.of(Finding.clear(SUBJECT));
        }
        downSince = requireNonNullElse(downSince, failingSince.get());
        Duration down = Duration.between(downSince, scene.now());
        if (down.compareTo(PATIENCE) < 0) {
            return List.of();
        }
        return List.of(new Finding(
                SUBJECT,
                new Diagnosis(
                        Severity.PROBLEM,
                        Cause.UNKNOWN,
                        "The server has failed every probe for " + Words.duration(down)
                                + ", and no transaction finishes.",
                        "Check that it runs and can be reached, and read its log. pgsoak keeps reconnecting.")));
    }
}
