package io.pgsoak.detect;

import io.pgsoak.history.Recent;
import io.pgsoak.history.Series;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Tick;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.fact.Settings;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What the causes of slow seconds are looked for in, at present or in hindsight. */
public interface Surroundings {
    /** The last one. */
    Tick tick();

    /** Its end. */
    Instant now();

    /** What is asked for at present; null for flat out. */
    @Nullable
    Double rate();

    Recent recent();

    Duration window();

    Duration interval();

    boolean isFiring(AlertName name);

    default Instant ago(Duration time) {
        return now().minus(time);
    }

    /** Whether the load comes from elsewhere, and so may change or stop of its own accord. */
    default boolean isWatched() {
        return tick() instanceof Tick.Watched;
    }

    default Series series(SeriesKey key) {
        return recent().get(key);
    }

    /** The settings as they were last seen. */
    default Settings settings() {
        return recent().fact(Settings.class).map(Recent.Seen::fact).orElse(Settings.UNKNOWN);
    }
}
