package io.pgsoak.diagnosis;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.history.Frame;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Event;
import io.pgsoak.model.Node;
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
import java.util.stream.Collectors;

/** All nodes that have been heard from. A run on one server has none. */
final class ClusterEvaluator {
    /** After so many ticks, the alerts of a node that a resumed run no longer has are resolved. */
    private static final int TICKS_TO_APPEAR = 60;

    private final Duration window;
    private final Duration memory;
    private final Map<String, List<Alert>> earlier;
    private final Map<Node, NodeEvaluator> evaluators = new LinkedHashMap<>();
    private final Map<String, NodeSums> sums = new LinkedHashMap<>();
    private final Set<String> unavailable = new HashSet<>();
    private boolean begun;
    private long ticks;

    /** Goes on with those of the alerts that are about nodes and still fire. */
    ClusterEvaluator(Duration window, Duration memory, List<Alert> alerts) {
        this.window = window;
        this.memory = memory;
        earlier = alerts.stream()
                .filter(alert -> alert.isFiring() && !alert.node().isEmpty())
                .collect(Collectors.groupingBy(Alert::node, HashMap::new, Collectors.toList()));
    }

    boolean isEmpty() {
        return evaluators.isEmpty();
    }

    /** Returns the cluster's frames that this sample completes. */
    List<Frame> take(Node node, Sample sample) {
        NodeSums source = sums.computeIfAbsent(sample.source(), NodeSums::new);
        List<Frame> frames = new ArrayList<>();
        if (source.hasHeard(node)) {
            source.take().ifPresent(frames::add);
        }
        source.add(node, evaluate(node).take(sample));
        if (begun && source.hasHeardAll()) {
            source.take().ifPresent(frames::add);
        }
        return frames;
    }

    /** Returns the event as the cluster's timeline shows it. What no node can measure is said once. */
    Optional<Event> take(Node node, Event event) {
        evaluate(node).take(event);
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
    List<Frame> flush() {
        begun = true;
        return sums.values().stream().flatMap(source -> source.take().stream()).toList();
    }

    /** Returns the nodes' alerts that a tick changes. */
    List<Alert> evaluate(DetectorContext context, BiConsumer<String, RuntimeException> failures) {
        List<Alert> changed = new ArrayList<>();
        evaluators.values().forEach(evaluate -> changed.addAll(evaluate.evaluate(context, failures)));
        if (++ticks == TICKS_TO_APPEAR) {
            earlier.values().forEach(alerts -> alerts.forEach(alert -> changed.add(alert.resolved(context.now()))));
            earlier.clear();
        }
        return changed;
    }

    private NodeEvaluator evaluate(Node node) {
        return evaluators.computeIfAbsent(
                node,
                unused -> new NodeEvaluator(
                        node, window, memory, requireNonNullElse(earlier.remove(node.name()), List.of())));
    }
}
