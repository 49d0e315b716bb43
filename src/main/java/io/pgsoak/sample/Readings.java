package io.pgsoak.sample;

import io.pgsoak.model.Event;
import io.pgsoak.model.Fact;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.SeriesKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects what a sampler reads in one turn. A value that the server could not give is null, and is left out. */
public final class Readings {
    private final Supplier<Instant> clock;
    private final List<Reading> readings = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private final List<Fact> facts = new ArrayList<>();

    Readings(Supplier<Instant> clock) {
        this.clock = clock;
    }

    /** The time on the run's timeline. */
    public Instant now() {
        return clock.get();
    }

    /** Adds a gauge's level or a counter's running total. */
    public void add(SeriesKey key, @Nullable Number value) {
        add(key, value, 0);
    }

    /** Adds a running total that can be compared with the last one only while the epoch stays the same. */
    public void add(SeriesKey key, @Nullable Number value, long epoch) {
        if (value != null && Double.isFinite(value.doubleValue())) {
            readings.add(new Reading(key, value.doubleValue(), epoch));
        }
    }

    /** Adds what a counter rose by, for a sampler that works that out itself. */
    public void addIncrease(SeriesKey key, double amount, Duration over) {
        readings.add(new Reading(key, amount, 0, Math.max(1, over.toMillis()) / 1000.0));
    }

    public void fact(Fact fact) {
        facts.add(fact);
    }

    public void event(Event event) {
        events.add(event);
    }

    public void event(Event.Kind kind, String subject, String text) {
        event(Event.of(kind, now(), subject, text));
    }

    /** Says that something cannot be measured, and how to get it. It is recorded once, however often it is said. */
    public void unavailable(String what, String remedy) {
        event(Event.Kind.UNAVAILABLE, what, remedy);
    }

    /** For what the server hides from a user without {@code pg_monitor}. */
    public void needsMonitor(SamplerConnection connection) {
        unavailable(
                "Other users' sessions, autovacuum workers, and the server's files", connection.grant("pg_monitor"));
    }

    Sample sample(String source) {
        return new Sample(source, now(), readings, facts);
    }

    List<Event> events() {
        return events;
    }
}
