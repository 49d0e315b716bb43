package io.pgsoak.diagnosis.cluster;

import com.google.common.collect.Maps;
import io.pgsoak.diagnosis.detect.AlertEvaluator;
import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.CounterDeltas;
import io.pgsoak.history.Frame;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.SeriesLimit;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Node;
import io.pgsoak.model.Sample;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.ShardNames;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** One node's own series and alerts. A shard that bloats shows here, where the cluster's total would hide it. */
final class NodeEvaluator {
    private final Node node;
    private final CounterDeltas counters = new CounterDeltas();
    private final RecentHistory recent;
    private final SeriesLimit limit;
    private final RunTrend trend;
    private final AlertEvaluator evaluator;

    /** Takes the detectors of a single server, and its alerts that still fire, as the cluster knows them. */
    NodeEvaluator(Node node, Duration window, Duration memory, List<Detector> detectors, List<Alert> earlier) {
        this.node = node;
        recent = new RecentHistory(memory);
        limit = new SeriesLimit(recent);
        trend = new RunTrend(window);
        evaluator = new AlertEvaluator(
                window,
                Stream.concat(
                                Stream.of(new NodeDown()),
                                detectors.stream()
                                        .filter(detector -> detector.name().isOfANode()))
                        .toList(),
                earlier.stream()
                        .map(alert -> about(Node.unqualified(alert.subject()), alert))
                        .toList());
    }

    /** Returns the sample with its counters as increases. */
    Frame take(Sample sample) {
        Frame frame = counters.toFrame(sample);
        Map<SeriesKey, Bucket> own = new HashMap<>(frame.values());
        own.keySet().removeIf(key -> key.metric().isPerRelation() && ShardNames.isRest(key.subject()));
        // Its detectors know one label for all that is not named.
        Map<SeriesKey, Bucket> rest = new HashMap<>();
        Maps.filterKeys(
                        frame.values(),
                        key -> !own.containsKey(key)
                                || (key.metric().isPerRelation()
                                        && key.subject().equals(Metric.OTHERS)))
                .forEach((key, bucket) -> rest.merge(key.about(Metric.OTHERS), bucket, Bucket::alongside));
        own.putAll(rest);
        record(new Frame(frame.source(), frame.resolution(), frame.start(), own, Map.of()));
        sample.facts().forEach(fact -> recent.add(fact, sample.at()));
        return frame;
    }

    void take(Event event) {
        recent.add(event);
    }

    /** Returns the alerts that have changed, as the cluster knows them. */
    List<Alert> evaluate(DetectorContext whole, BiConsumer<String, RuntimeException> failures) {
        Tick tick = whole.tick();
        record(new Frame(
                Frame.LOAD,
                Resolution.RAW,
                tick.at(),
                Map.of(Metric.THROUGHPUT_TPS.of(), Bucket.ofIncrease(tick.transactions(), tick.seconds())),
                Map.of()));
        DetectorContext context = new DetectorContext(
                tick,
                whole.now(),
                whole.since(),
                whole.left(),
                whole.rate(),
                recent,
                trend,
                whole.model(),
                whole.config(),
                evaluator);
        return evaluator.advance(context, List.of(), failures).stream()
                .map(change -> about(node.qualify(change.alert().subject()), change.alert()))
                .toList();
    }

    private void record(Frame frame) {
        recent.add(frame);
        trend.add(limit.apply(frame));
    }

    private static Alert about(String subject, Alert alert) {
        return new Alert(
                alert.name(), subject, alert.diagnosis(), alert.beganAt(), alert.firedAt(), alert.resolvedAt(), null);
    }
}
