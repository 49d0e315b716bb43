package io.pgsoak.diagnosis.cluster;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.detect.AlertEvaluator;
import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.history.Frame;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.Node;
import io.pgsoak.model.NodeInput;
import io.pgsoak.model.Sample;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** All nodes that have been heard from. A run on one server has none. */
public final class ClusterEvaluator {
    /** After so many ticks, the alerts of a node that a resumed run no longer has are resolved. */
    private static final int TICKS_TO_APPEAR = 60;

    private final Duration window;
    private final Duration memory;
    private final Supplier<List<Detector>> detectors;
    private final AlertEvaluator runAlerts;
    private final Map<String, List<Alert>> earlier;
    private final Map<Node, NodeEvaluator> evaluators = new LinkedHashMap<>();
    private final Map<String, NodeSums> sums = new LinkedHashMap<>();
    private final Set<String> unavailable = new HashSet<>();
    private boolean begun;
    private long ticks;

    /** Goes on with those of the alerts that are about nodes and still fire. */
    public ClusterEvaluator(
            Duration window,
            Duration memory,
            Supplier<List<Detector>> detectors,
            AlertEvaluator runAlerts,
            List<Alert> alerts) {
        this.window = window;
        this.memory = memory;
        this.detectors = detectors;
        this.runAlerts = runAlerts;
        List<Alert> firing = alerts.stream()
                .filter(alert -> alert.isFiring() && !alert.node().isEmpty())
                .toList();
        firing.forEach(runAlerts::addExternal);
        earlier = firing.stream().collect(Collectors.groupingBy(Alert::node, HashMap::new, Collectors.toList()));
    }

    /** Those of a run's alerts that are about no single node. */
    public static List<Alert> ofWholeRun(List<Alert> alerts) {
        return alerts.stream().filter(alert -> alert.node().isEmpty()).toList();
    }

    /** Takes an input that came from a node, and passes on what it means for the run as a whole. Others are ignored. */
    public void accept(EngineInput input, Consumer<Event> events, Consumer<Sample> facts, Consumer<Frame> frames) {
        if (!(input instanceof NodeInput from)) {
            return;
        }
        if (evaluators.isEmpty()) {
            runAlerts.removeDetectors(AlertName::isOfANode);
        }
        if (from.input() instanceof Event event) {
            take(from.node(), event).ifPresent(events);
        } else if (from.input() instanceof Sample sample) {
            if (from.node().role() == Node.Role.COORDINATOR) {
                facts.accept(sample);
            }
            take(from.node(), sample).forEach(frames);
        }
    }

    /** Returns the cluster's frames that this sample completes. */
    private List<Frame> take(Node node, Sample sample) {
        NodeSums source = sums.computeIfAbsent(sample.source(), NodeSums::new);
        List<Frame> frames = new ArrayList<>();
        if (source.hasHeard(node)) {
            source.take().ifPresent(frames::add);
        }
        source.add(node, evaluatorOf(node).take(sample));
        if (begun && source.hasHeardAll()) {
            source.take().ifPresent(frames::add);
        }
        return frames;
    }

    /** Returns the event as the cluster's timeline shows it. What no node can measure is said once. */
    private Optional<Event> take(Node node, Event event) {
        evaluatorOf(node).take(event);
        if (event.kind() == Event.Kind.UNAVAILABLE) {
            return Optional.of(event).filter(unused -> unavailable.add(event.subject()));
        }
        return Optional.of(new Event(
                event.kind(),
                event.at(),
                event.until(),
                event.subject(),
                "At node " + node.name() + ": " + event.text(),
                event.figures()));
    }

    /** Waits no longer for any node. Until this is first called, it is not known how many there are. */
    public List<Frame> flush() {
        begun = true;
        return sums.values().stream().flatMap(source -> source.take().stream()).toList();
    }

    /** Returns the nodes' alerts that a tick changes. */
    public List<Alert> evaluate(DetectorContext context, BiConsumer<String, RuntimeException> failures) {
        List<Alert> changed = new ArrayList<>();
        evaluators.values().forEach(node -> changed.addAll(node.evaluate(context, failures)));
        if (++ticks == TICKS_TO_APPEAR) {
            earlier.values().forEach(alerts -> alerts.forEach(alert -> changed.add(alert.resolved(context.now()))));
            earlier.clear();
        }
        return changed;
    }

    private NodeEvaluator evaluatorOf(Node node) {
        return evaluators.computeIfAbsent(
                node,
                unused -> new NodeEvaluator(
                        node,
                        window,
                        memory,
                        detectors.get(),
                        requireNonNullElse(earlier.remove(node.name()), List.of())));
    }
}
