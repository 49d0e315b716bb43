package io.pgsoak.model;

import java.time.Instant;

/** What reaches the engine. All times are on the run's timeline, which never steps back. */
public sealed interface EngineInput permits Tick, Sample, Event, NodeInput, DataChecked {
    Instant at();
}
