package io.pgsoak.diagnosis.service;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.LargestBackend;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** The largest of the server's processes, or all of them together, take more and more private memory, and do not slow down. */
public final class MemoryGrowing extends Detector {
    /** Caches fill up at first, and a backend's growth is judged over at least this many windows. */
    private static final int MIN_WINDOWS = 2;

    /** A leak is a problem if it would use up the host's memory within this time, or during the run. */
    private static final Duration HORIZON = Duration.ofDays(7);

    public MemoryGrowing() {
        super(AlertName.MEMORY_GROWING, Timing::lasting);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        List<Finding> ofLargest = evaluate(context, Metric.LARGEST_BACKEND_MEMORY_BYTES);
        List<Finding> ofAll = evaluate(context, Metric.BACKEND_MEMORY_BYTES);
        if (ofLargest.stream().anyMatch(finding -> finding.fault() != null)
                || context.level(Metric.BACKEND_MEMORY_BYTES.of()).isEmpty()) {
            return ofLargest;
        }
        // It resolves only once both are well.
        return ofAll.stream()
                .filter(finding -> finding.fault() != null || !ofLargest.isEmpty())
                .toList();
    }

    private List<Finding> evaluate(DetectorContext context, Metric memory) {
        Growth growth = growth(context, memory).orElse(null);
        OptionalDouble bytes = context.level(memory.of());
        if (growth == null || bytes.isEmpty()) {
            return List.of();
        }
        double grown = growth.pace() * growth.seconds();
        double least = (double) context.thresholds().memoryBytes();
        // A backend that has been replaced has given its memory back.
        if (growth.latest() < growth.pace() / 4 || grown < least / 2 || bytes.getAsDouble() < grown / 2) {
            return context.allClear(name());
        }
        if (!growth.isNotSlowing() || growth.slowest() < growth.pace() / 3 || grown < least) {
            return List.of();
        }
        double together = Math.max(
                growth.pace(),
                growth(context, Metric.BACKEND_MEMORY_BYTES).orElse(Growth.NONE).slowest());
        double untilGone =
                context.level(Metric.HOST_MEMORY_AVAILABLE_BYTES.of()).orElse(Double.POSITIVE_INFINITY) / together;
        boolean soon = untilGone
                < (double) Math.max(
                        HORIZON.toSeconds(),
                        requireNonNullElse(context.left(), HORIZON).toSeconds());
        String who = memory == Metric.BACKEND_MEMORY_BYTES
                ? "The server, over all its processes,"
                : context.fact(LargestBackend.class)
                        .map(backend -> "Process " + backend.pid() + " (" + Format.quote(backend.title()) + ")")
                        .orElse("The largest process");
        return List.of(Explanation.unknown(
                        soon ? "At this pace the host's memory is used up in " + Format.seconds(untilGone) + "." : "",
                        "Prepared statements and the catalog caches of many partitions are the usual cause. From version 14, pg_log_backend_memory_contexts(pid) logs what a process holds. To see whether shorter connections contain it, set workload.connectionLifetime.")
                .of(
                        DetectorContext.SERVER,
                        soon ? Severity.PROBLEM : Severity.NOTICE,
                        who + " holds " + Format.bytes(bytes.getAsDouble()) + " of private memory. That has grown by "
                                + Format.bytes(grown) + " in " + Format.seconds(growth.seconds())
                                + ", without slowing."));
    }

    private static Optional<Growth> growth(DetectorContext context, Metric metric) {
        RunTrend trend = context.trend();
        double shortest = (double) (MIN_WINDOWS * context.window().toSeconds());
        return trend.seconds() < 1.5 * shortest
                ? Optional.empty()
                : Growth.lately(trend.curve(metric.of()), trend.seconds(), shortest);
    }
}
