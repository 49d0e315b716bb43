package io.pgsoak.report;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.history.Frame;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.SoakException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads series in steps of a chosen length. A step in which nothing was measured has no point. */
public final class SeriesQuery {
    static final int MAX_STEPS = 25_000;
    static final int MAX_POINTS = 150_000;
    private static final int DEFAULT_STEPS = 900;
    private static final List<Integer> ROUND_STEP_SECONDS = List.of(1, 5, 10, 60, 300, 600, 3600, 21_600, 86_400);

    /**
     * The answer. Steps are counted from the epoch, and the range is widened to whole steps.
     *
     * @param stepSeconds longer than was asked for if that would have taken too long to read
     * @param coarser where the frames that fit into a step have expired
     */
    public record Result(Instant from, Instant to, long stepSeconds, List<Coarser> coarser, List<Line> series) {}

    /** A part of the range in which nothing finer than minutes or hours is left. */
    public record Coarser(Instant from, Instant to, long resolutionSeconds) {}

    /** One series. */
    public record Line(String name, Metric.Kind kind, Map<String, String> labels, List<Point> points) {}

    /** One step of a series. */
    public sealed interface Point {}

    /** A gauge's levels in a step. */
    public record Level(Instant time, double mean, double min, double max) implements Point {}

    /** A counter's increase in a step, and its rates a second. */
    record Rate(Instant time, double increase, double mean, double min, double max) implements Point {}

    /** The times recorded in a step. */
    record Times(Instant time, long count, Percentiles millis) implements Point {}

    private final Duration step;
    private final SortedMap<SeriesKey, List<Point>> points = new TreeMap<>();
    private int pointCount;
    /** The open step's first frame. Mostly the step is the resolution, and nothing needs adding up. */
    private @Nullable Frame only;

    private @Nullable FrameSum several;
    private String openSource = "";
    private Instant openStart = Instant.EPOCH;

    private SeriesQuery(Duration step) {
        this.step = step;
    }

    /**
     * Runs a query.
     *
     * @param step whole seconds; null for a round step that gives at most a few hundred points a series
     */
    public static Result run(
            RunHistory history, Set<Metric> metrics, Instant from, Instant to, @Nullable Duration step) {
        Instant first = Collections.max(List.of(from, history.run().startedAt()));
        Instant last = Collections.max(List.of(first, Collections.min(List.of(to, history.end()))));
        long seconds = Duration.between(first, last).toSeconds();
        Duration chosen = requireNonNullElse(step, roundStep(seconds));
        if (seconds / chosen.toSeconds() > MAX_STEPS) {
            throw SoakException.badInput(
                    "That range has more than " + MAX_STEPS + " steps.", "Use a longer step or a shorter range.");
        }
        for (Resolution coarser : List.of(Resolution.MINUTE, Resolution.HOUR)) {
            Resolution needed = Resolution.forStep(chosen);
            if (needed.compareTo(coarser) < 0
                    && !history.isQuickToScan(needed, Resolution.floor(first, chosen), last, metrics)) {
                long unit = coarser.length().toSeconds();
                chosen = Duration.ofSeconds((chosen.toSeconds() + unit - 1) / unit * unit);
            }
        }
        Resolution resolution = Resolution.forStep(chosen);
        Instant start = Resolution.floor(first, chosen);
        Instant end = Resolution.floor(last.minusMillis(1), chosen).plus(chosen);
        SeriesQuery query = new SeriesQuery(chosen);
        history.scan(resolution, start, end, metrics, query::add);
        query.closeStep();
        List<Line> lines = query.points.entrySet().stream()
                .map(line -> new Line(
                        line.getKey().metric().label(),
                        line.getKey().metric().kind(),
                        line.getKey().namedLabels(),
                        line.getValue()))
                .toList();
        List<Coarser> coarser = history.remains().spans(resolution, start, end).stream()
                .filter(span -> span.resolution() != resolution)
                .map(span -> new Coarser(
                        span.from(), span.to(), span.resolution().length().toSeconds()))
                .toList();
        return new Result(start, end, chosen.toSeconds(), coarser, lines);
    }

    private static Duration roundStep(long rangeSeconds) {
        return Duration.ofSeconds(ROUND_STEP_SECONDS.stream()
                .filter(step -> rangeSeconds / step <= DEFAULT_STEPS)
                .findFirst()
                .orElse(7 * 86_400));
    }

    private void add(Frame frame) {
        Instant start = Resolution.floor(frame.start(), step);
        if (!start.equals(openStart) || !frame.source().equals(openSource)) {
            closeStep();
            openStart = start;
            openSource = frame.source();
        }
        if (only == null) {
            only = frame;
            return;
        }
        if (several == null) {
            several = new FrameSum();
            several.add(only);
        }
        several.add(frame);
    }

    private void closeStep() {
        if (only == null) {
            return;
        }
        Frame frame = several == null ? only : several.toFrame(openSource, Resolution.RAW, openStart);
        only = null;
        several = null;
        frame.values()
                .forEach((key, bucket) -> put(
                        key,
                        key.metric().kind() == Metric.Kind.COUNTER
                                ? new Rate(openStart, bucket.sum(), bucket.mean(), bucket.min(), bucket.max())
                                : new Level(openStart, bucket.mean(), bucket.min(), bucket.max())));
        frame.latencies()
                .forEach((key, latency) -> put(key, new Times(openStart, latency.count(), Percentiles.of(latency))));
    }

    private void put(SeriesKey key, Point point) {
        if (++pointCount > MAX_POINTS) {
            throw SoakException.badInput(
                    "That query has more than " + MAX_POINTS + " points.",
                    "Name fewer series, or use a longer step or a shorter range.");
        }
        points.computeIfAbsent(key, unused -> new ArrayList<>()).add(point);
    }
}
