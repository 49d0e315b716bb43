package io.pgsoak.config;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;

/**
 * When the guard stops the load.
 *
 * @param minFreeBytes what must stay free on the target's disk and on pgsoak's own; 0 turns the guard off
 * @param patience how long it waits for room to come back before it ends the run
 */
public record GuardConfig(
        @JsonProperty("minFree") @Allowed(max = "1024TB") long minFreeBytes,
        @Allowed(min = "1s", max = "7d") Duration patience) {}
