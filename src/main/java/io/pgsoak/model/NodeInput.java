package io.pgsoak.model;

import java.time.Instant;

/** What the samplers of one node of a cluster have found. */
public record NodeInput(Node node, EngineInput input) implements EngineInput {
    @Override
    public Instant at() {
        return input.at();
    }
}
