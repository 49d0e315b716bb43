package io.pgsoak.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.history.CounterDeltas;
import io.pgsoak.history.Frame;
import io.pgsoak.history.FrameSum;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.Sample;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.sample.SamplerScheduler;
import io.pgsoak.sample.server.Manifest;
import io.pgsoak.sample.server.Samplers;
import io.pgsoak.sample.space.RelationRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The samplers on a real database, taking their turn when a test says so. */
public final class Watcher implements AutoCloseable {
    private final CounterDeltas counters = new CounterDeltas();
    private final FrameSum totals = new FrameSum();
    private final List<Event> events = new ArrayList<>();
    private final Queue<EngineInput> inputs = new ConcurrentLinkedQueue<>();
    private final SamplerScheduler sampling;
    private FrameSum last = new FrameSum();
    private volatile Duration skipped = Duration.ZERO;

    /** Watches all tables, and takes the first sample. */
    public Watcher(TestDatabase database, String... assignments) throws InterruptedException {
        Config config = Configs.of(assignments);
        sampling = new SamplerScheduler(
                database.database(),
                "",
                Samplers.all(config, RelationRegistry.Earlier.NONE, List.of()),
                config.sampling().interval(),
                () -> Instant.now().plus(skipped),
                inputs::add);
        sample();
    }

    /** Samples once, with a measurement of bloat, and returns what that gave. */
    public FrameSum sample() throws InterruptedException {
        sampling.sampleFirst();
        last = new FrameSum();
        for (EngineInput input = inputs.poll(); input != null; input = inputs.poll()) {
            if (input instanceof Sample sample) {
                Frame frame = counters.toFrame(sample);
                totals.add(frame);
                last.add(frame);
            } else if (input instanceof Event event) {
                events.add(event);
            }
        }
        return last;
    }

    /** Moves the samplers' clock on. */
    public void skip(Duration time) {
        skipped = skipped.plus(time);
    }

    /** Samples until there is such an event, and returns the first. */
    public Event await(Event.Kind kind, String subject) throws Exception {
        Supplier<Optional<Event>> found = () -> events(kind).stream()
                .filter(event -> event.subject().contains(subject))
                .findFirst();
        Await.until(
                "there is a " + kind + " event on " + subject,
                () -> sample() != null && found.get().isPresent());
        return found.get().orElseThrow();
    }

    /** A gauge in the last sample; null if it was not in it. */
    public Long level(SeriesKey gauge) {
        return last.last(gauge);
    }

    public FrameSum totals() {
        return totals;
    }

    public List<Event> events(Event.Kind kind) {
        return events.stream().filter(event -> event.kind() == kind).toList();
    }

    /** What could not be measured, each with its remedy. */
    public String unavailable() {
        return events(Event.Kind.UNAVAILABLE).stream()
                .map(event -> event.subject() + ": " + event.text())
                .collect(Collectors.joining("\n"));
    }

    public ObjectNode manifest() throws InterruptedException {
        return sampling.with(Manifest::read);
    }

    @Override
    public void close() {
        sampling.close();
    }
}
