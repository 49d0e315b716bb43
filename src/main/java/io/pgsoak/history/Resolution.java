package io.pgsoak.history;

import io.pgsoak.model.Labelled;
import java.time.Duration;
import java.time.Instant;

/** How much time one frame covers. */
public enum Resolution implements Labelled {
    /** One tick or one sample. */
    RAW(1),
    MINUTE(60),
    HOUR(3600);

    private final int seconds;

    Resolution(int seconds) {
        this.seconds = seconds;
    }

    public Duration length() {
        return Duration.ofSeconds(seconds);
    }

    /** The coarsest resolution whose frames fit evenly into steps of this length. */
    public static Resolution forStep(Duration step) {
        if (step.toSeconds() % HOUR.seconds == 0) {
            return HOUR;
        }
        return step.toSeconds() % MINUTE.seconds == 0 ? MINUTE : RAW;
    }

    /** The start of the step that holds a time, counting steps from the epoch. */
    public static Instant floor(Instant time, Duration step) {
        return Instant.ofEpochSecond(time.getEpochSecond() - Math.floorMod(time.getEpochSecond(), step.toSeconds()));
    }
}
