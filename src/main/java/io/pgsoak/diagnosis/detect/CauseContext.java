package io.pgsoak.diagnosis.detect;

import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RecentSeries;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** What the causes of slow seconds are looked for in, at present or in hindsight. */
public interface CauseContext {
    /** The last one. */
    Tick tick();

    /** Its end. */
    Instant now();

    /** What is asked for at present; null for flat out. */
    @Nullable
    Double rate();

    RecentHistory recent();

    Duration window();

    Duration interval();

    /** Those of a name that fire. */
    Collection<Alert> firing(AlertName name);

    default boolean isFiring(AlertName name) {
        return !firing(name).isEmpty();
    }

    default Instant ago(Duration time) {
        return now().minus(time);
    }

    /** Whether the load comes from elsewhere, and so may change or stop of its own accord. */
    default boolean isWatched() {
        return tick() instanceof Tick.Watched;
    }

    default RecentSeries series(SeriesKey key) {
        return recent().get(key);
    }

    /** The settings as they were last seen. */
    default ServerSettings settings() {
        return recent().fact(ServerSettings.class).map(RecentHistory.Seen::fact).orElse(ServerSettings.UNKNOWN);
    }
}
