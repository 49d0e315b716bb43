package io.pgsoak.model;

import java.time.Instant;
import java.util.List;

/**
 * What one sampler read at one time. A value that the server could not give is left out.
 *
 * @param source the sampler's name
 */
public record Sample(String source, Instant at, List<Reading> readings, List<Fact> facts) implements EngineInput {
    public Sample {
        readings = List.copyOf(readings);
        facts = List.copyOf(facts);
    }

    public Sample(String source, Instant at, List<Reading> readings) {
        this(source, at, readings, List.of());
    }
}
