package io.pgsoak.run.doctor;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.Config;
import io.pgsoak.model.Format;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The free space under the data directory, against the history that the run will leave. */
final class OwnDisk implements DoctorCheck {
    // For each hour that is kept, with TPC-C's tables.
    private static final double TICK_BYTES = 5e6;
    private static final double BYTES_A_SAMPLE = 5500;
    private static final double MINUTE_BYTES = 1.3e6;
    private static final double HOUR_BYTES = 17e3;

    /** The store's log, and its spare pages. */
    private static final double FIXED_BYTES = 16e6;

    private static final double MIN_BYTES = 1e6;
    private static final Duration HORIZON = Duration.ofDays(365);

    @Override
    public CheckResult examine(CheckContext context) throws IOException {
        Config config = context.config();
        Duration length = RunRequirements.length(config.load(), HORIZON);
        double samplesAnHour = 3600e3 / (double) config.sampling().interval().toMillis();
        double needed = FIXED_BYTES
                + hours(length, config.store().keepSeconds()) * (TICK_BYTES + samplesAnHour * BYTES_A_SAMPLE)
                + hours(length, config.store().keepMinutes()) * MINUTE_BYTES
                + hours(length, null) * HOUR_BYTES;
        double free = (double) Host.diskOf(context.dataDir()).getUsableSpace();
        String text = "There is " + Format.bytes(free) + " free for " + context.dataDir() + ", and "
                + Format.duration(length) + " of history takes about " + Format.bytes(needed) + ".";
        String fix =
                "Free some space ('pgsoak delete' removes old runs), shorten store.keepSeconds and store.keepMinutes, or use another --data-dir.";
        double reserve = (double) config.guard().minFreeBytes();
        if (free < MIN_BYTES) {
            return CheckResult.blocker(text, fix);
        }
        if (free < reserve && length.compareTo(config.guard().patience()) > 0) {
            return CheckResult.blocker(
                    text + " The guard would end the run, since guard.minFree is " + Format.bytes(reserve) + ".",
                    "Free some space, use another --data-dir, or lower guard.minFree.");
        }
        return free - reserve < needed ? CheckResult.warning(text, fix) : CheckResult.ok(text);
    }

    private static double hours(Duration length, @Nullable Duration kept) {
        return (double) Math.min(
                        length.toSeconds(), requireNonNullElse(kept, length).toSeconds())
                / 3600;
    }
}
