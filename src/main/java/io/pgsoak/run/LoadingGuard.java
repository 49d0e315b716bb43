package io.pgsoak.run;

import io.pgsoak.config.Config;
import io.pgsoak.load.Dataset;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.SoakException;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.sample.SamplerScheduler;
import io.pgsoak.sample.host.DiskSampler;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Ends the loading of a workload's data before it fills a disk that pgsoak can see. No engine runs yet to do that. */
public final class LoadingGuard {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    /** For how many samples the server goes on writing. */
    private static final int PAUSE_DELAY_SAMPLES = 2;

    /** Less than this is not the loading. */
    private static final int MIN_FALL_BYTES = 1 << 20;

    private final long reserve;
    private final StopSignal stop = new StopSignal();
    private final Map<SeriesKey, Reading> before = new HashMap<>();
    private volatile String shortage = "";

    private LoadingGuard(long reserve) {
        this.reserve = reserve;
    }

    /** Does {@link Dataset#prepare}. */
    public static Dataset.Ready prepare(Config config, Dataset dataset, long seed, Dataset.Progress progress)
            throws InterruptedException {
        return guard(config, dataset, "Loading", () -> dataset.prepare(seed, progress));
    }

    /** Does other work that writes much of the data. */
    static <T> T guard(Config config, Dataset dataset, String what, StopSignal.Interruptible<T> work)
            throws InterruptedException {
        LoadingGuard guard = new LoadingGuard(config.guard().minFreeBytes());
        try (SamplerScheduler sampling = SamplerScheduler.onOneThread(
                dataset.database(),
                config.target().schema(),
                guard.reserve == 0 ? List.of() : List.of(new DiskSampler()),
                INTERVAL,
                0,
                Instant::now,
                guard::accept)) {
            sampling.sampleFirst();
            sampling.start();
            return guard.stop.unlessRequested(work);
        } catch (StopSignal.Stopped e) {
            if (!guard.stop.isRequested()) {
                throw new InterruptedException();
            }
            throw SoakException.unable(
                    what + " was stopped, because " + guard.shortage + ", and guard.minFree is "
                            + Format.bytes((double) guard.reserve) + ".",
                    "Give the server more disk, or use less data or a smaller max_wal_size. 'pgsoak drop' removes what was loaded.");
        }
    }

    private synchronized void accept(EngineInput input) {
        for (Reading reading : input instanceof Sample sample ? sample.readings() : List.<Reading>of()) {
            if (reading.key().metric() == Metric.DISK_FREE_BYTES) {
                Reading last = before.put(reading.key(), reading);
                double fall = last == null || last.epoch() != reading.epoch() ? 0 : last.value() - reading.value();
                if (fall >= MIN_FALL_BYTES && reading.value() - PAUSE_DELAY_SAMPLES * fall < (double) reserve) {
                    shortage = "the target's " + (reading.key().subject().equals("wal") ? "WAL " : "")
                            + "disk has only " + Format.bytes(reading.value()) + " free and is filling";
                    stop.request();
                }
            }
        }
    }
}
