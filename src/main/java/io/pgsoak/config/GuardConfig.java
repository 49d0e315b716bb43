package io.pgsoak.config;

import java.time.Duration;

/**
 * When the guard stops the load.
 *
 * @param minFreeBytes what must stay free on the target's disk and on pgsoak's own; 0 turns the guard off
 * @param patience how long it waits for room to come back before it ends the run
 */
public record GuardConfig(long minFreeBytes, Duration patience) {
    static GuardConfig read(ConfigNode guard) {
        return new GuardConfig(
                guard.size("minFree", 1L << 50), guard.duration("patience", Duration.ofSeconds(1), Duration.ofDays(7)));
    }
}
