package io.pgsoak.engine.cluster;

import com.google.common.collect.Maps;
import io.pgsoak.detect.Panel;
import io.pgsoak.detect.Scene;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Counters;
import io.pgsoak.history.Course;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Recent;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.SeriesLimit;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Node;
import io.pgsoak.model.Sample;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Shards;
import io.pgsoak.model.Tick;
import io.pgsoak.model.alert.Alert;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** One node's own series and alerts. A shard that bloats shows here, where the cluster's total would hide it. */
final class NodeJudge {
    private final Node node;
    private final Counters counters = new Counters();
    private final Recent recent;
    private final SeriesLimit limit;
    private final Course course;
    private final Panel panel;

    /** Takes its alerts that still fire, as the cluster knows them. */
    NodeJudge(Node node, Duration window, Duration memory, List<Alert> earlier) {
        this.node = node;
        recent = new Recent(memory);
        limit = new SeriesLimit(recent);
        course = new Course(window);
        panel = Panel.ofNode(
                window,
                earlier.stream()
                        .map(alert -> about(Node.unqualified(alert.subject()), alert))
                        .toList());
    }

    /** Returns the sample with its counters as increases. */
    Frame take(Sample sample) {
        Frame frame = counters.toFrame(sample);
        Map<SeriesKey, Bucket> own = new HashMap<>(frame.values());
        own.keySet().removeIf(key -> key.metric().isPerRelation() && Shards.isRest(key.subject()));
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
    List<Alert> judge(Scene whole, BiConsumer<String, RuntimeException> failures) {
        Tick tick = whole.tick();
        record(new Frame(
                Frame.LOAD,
                Resolution.RAW,
                tick.at(),
                Map.of(Metric.THROUGHPUT_TPS.of(), Bucket.ofIncrease(tick.transactions(), tick.seconds())),
                Map.of()));
        Scene scene = new Scene(
                tick, whole.now(), whole.since(), whole.left(), whole.rate(), recent, course, whole.config(), panel);
        return panel.advance(scene, List.of(), failures).stream()
                .map(change -> about(node.qualify(change.alert().subject()), change.alert()))
                .toList();
    }

    private void record(Frame frame) {
        recent.add(frame);
        course.add(limit.apply(frame));
    }

    private static Alert about(String subject, Alert alert) {
        return new Alert(alert.name(), subject, alert.diagnosis(), alert.firedAt(), alert.resolvedAt(), null);
    }
}
