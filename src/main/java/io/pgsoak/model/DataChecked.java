package io.pgsoak.model;

import java.time.Instant;

/** The result of the check of all the data, after the load. */
public record DataChecked(Instant at, Consistency consistency) implements EngineInput {}
