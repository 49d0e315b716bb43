package io.pgsoak.model;

import java.time.Instant;

/** What the samplers of one node of a cluster have found. */
public record FromNode(Node node, Input input) implements Input {
    @Override
    public Instant at() {
        return input.at();
    }
}
