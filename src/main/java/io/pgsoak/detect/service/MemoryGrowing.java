package io.pgsoak.detect.service;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.analysis.Growth;
import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.history.Course;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Severity;
import io.pgsoak.model.fact.LargestBackend;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** The largest of the server's processes takes more and more private memory, and does not slow down. */
public final class MemoryGrowing implements Detector {
    /** Caches fill up at first, and a backend's growth is judged over at least this many windows. */
    private static final int SHORTEST_WINDOWS = 2;

    /** A leak is a problem if it would use up the host's memory within this time, or during the run. */
    private static final Duration HORIZON = Duration.ofDays(7);

    @Override
    public AlertName name() {
        return AlertName.MEMORY_GROWING;
    }

    @Override
    public Timing timing(Duration window) {
        return Timing.lasting(window);
    }

    @Override
    public List<Finding> judge(Scene scene) {
        Growth growth = growth(scene, Metric.LARGEST_BACKEND_MEMORY_BYTES).orElse(null);
        OptionalDouble bytes = scene.level(Metric.LARGEST_BACKEND_MEMORY_BYTES.of());
        if (growth == null || bytes.isEmpty()) {
            return List.of();
        }
        double grown = growth.pace() * growth.seconds();
        double least = (double) scene.thresholds().memoryBytes();
        // A backend that has been replaced has given its memory back.
        if (growth.latest() < growth.pace() / 4 || grown < least / 2 || bytes.getAsDouble() < grown / 2) {
            return scene.allClear(name());
        }
        if (!growth.isUnabated() || growth.slowest() < growth.pace() / 3 || grown < least) {
            return List.of();
        }
        double together = Math.max(
                growth.pace(),
                growth(scene, Metric.BACKEND_MEMORY_BYTES).orElse(Growth.NONE).slowest());
        double untilGone =
                scene.level(Metric.HOST_MEMORY_AVAILABLE_BYTES.of()).orElse(Double.POSITIVE_INFINITY) / together;
        boolean soon = untilGone
                < (double) Math.max(
                        HORIZON.toSeconds(),
                        requireNonNullElse(scene.left(), HORIZON).toSeconds());
        String who = scene.fact(LargestBackend.class)
                .map(backend -> "Process " + backend.pid() + " (" + Words.quote(backend.title()) + ")")
                .orElse("The largest process");
        return List.of(Explanation.unknown(
                        soon ? "At this pace the host's memory is used up in " + Words.seconds(untilGone) + "." : "",
                        "From version 14, pg_log_backend_memory_contexts(pid) logs what it holds. To see whether shorter connections contain it, set workload.connectionLifetime.")
                .of(
                        Scene.SERVER,
                        soon ? Severity.PROBLEM : Severity.NOTICE,
                        who + " holds " + Words.bytes(bytes.getAsDouble()) + " of private memory. That has grown by "
                                + Words.bytes(grown) + " in " + Words.seconds(growth.seconds())
                                + ", without slowing."));
    }

    private static Optional<Growth> growth(Scene scene, Metric metric) {
        Course course = scene.course();
        double shortest = (double) (SHORTEST_WINDOWS * scene.window().toSeconds());
        return course.seconds() < 1.5 * shortest
                ? Optional.empty()
                : Growth.lately(course.curve(metric.of()), course.seconds(), shortest);
    }
}
