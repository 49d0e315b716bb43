package io.pgsoak.doctor.host;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.Config;
import io.pgsoak.doctor.Check;
import io.pgsoak.doctor.Demand;
import io.pgsoak.doctor.Host;
import io.pgsoak.doctor.Opinion;
import io.pgsoak.doctor.Patient;
import io.pgsoak.model.Words;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The free space under the data directory, against the history that the run will leave. */
public final class OwnDisk implements Check {
    // For each hour that is kept, with TPC-C's tables.
    private static final double TICK_BYTES = 5e6;
    private static final double BYTES_A_SAMPLE = 5500;
    private static final double MINUTE_BYTES = 1.3e6;
    private static final double HOUR_BYTES = 17e3;

    /** The store's log, and its spare pages. */
    private static final double FIXED_BYTES = 16e6;

    private static final double LEAST_BYTES = 1e6;
    private static final Duration HORIZON = Duration.ofDays(365);

    @Override
    public String name() {
        return "own_disk";
    }

    @Override
    public Opinion examine(Patient patient) throws IOException {
        Config config = patient.config();
        Duration length = Demand.length(config.load(), HORIZON);
        double samplesAnHour = 3600e3 / (double) config.sampling().interval().toMillis();
        double needed = FIXED_BYTES
                + hours(length, config.store().keepSeconds()) * (TICK_BYTES + samplesAnHour * BYTES_A_SAMPLE)
                + hours(length, config.store().keepMinutes()) * MINUTE_BYTES
                + hours(length, null) * HOUR_BYTES;
        double free = (double) Host.diskOf(patient.dataDir()).getUsableSpace();
        String text = "There is " + Words.bytes(free) + " free for " + patient.dataDir() + ", and "
                + Words.duration(length) + " of history takes about " + Words.bytes(needed) + ".";
        String fix =
                "Free some space ('pgsoak delete' removes old runs), shorten store.keepSeconds and store.keepMinutes, or use another --data-dir.";
        double reserve = (double) config.guard().minFreeBytes();
        if (free < LEAST_BYTES) {
            return Opinion.blocker(text, fix);
        }
        if (free < reserve && length.compareTo(config.guard().patience()) > 0) {
            return Opinion.blocker(
                    text + " The guard would end the run, since guard.minFree is " + Words.bytes(reserve) + ".",
                    "Free some space, use another --data-dir, or lower guard.minFree.");
        }
        return free - reserve < needed ? Opinion.warning(text, fix) : Opinion.ok(text);
    }

    private static double hours(Duration length, @Nullable Duration kept) {
        return (double) Math.min(
                        length.toSeconds(), requireNonNullElse(kept, length).toSeconds())
                / 3600;
    }
}
