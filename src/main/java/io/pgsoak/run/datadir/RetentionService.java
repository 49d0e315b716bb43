package io.pgsoak.run.datadir;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.StoreConfig;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.Threads;
import io.pgsoak.os.Uptime;
import io.pgsoak.store.Expiry;
import io.pgsoak.store.Store;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that expires history and deletes old runs, for as long as pgsoak owns the data directory. */
public final class RetentionService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RetentionService.class);

    /** A run that is starting has better uses for the processor. */
    private static final Duration FIRST_ROUND = Duration.ofSeconds(10);

    private static final Duration BETWEEN_ROUNDS = Duration.ofMinutes(1);

    /** Longer than a writer that met a step sleeps before it tries again. */
    private static final Duration BETWEEN_STEPS = Duration.ofMillis(30);

    private static final Duration MAX_STEP = Duration.ofSeconds(15);

    private final StoreConfig config;
    private final Store store;
    private final DataDir dataDir;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Threads.factory("retention"));
    private boolean failing;

    @SuppressWarnings("FutureReturnValueIgnored") // A round throws nothing.
    public RetentionService(StoreConfig config, Store store, DataDir dataDir) {
        this.config = config;
        this.store = store;
        this.dataDir = dataDir;
        thread.scheduleWithFixedDelay(
                this::round, FIRST_ROUND.toMillis(), BETWEEN_ROUNDS.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Does all that is due at a time. */
    public static void sweep(StoreConfig config, Store store, DataDir dataDir, Uptime now, Runnable betweenSteps) {
        Duration keepRuns = config.keepRuns();
        if (keepRuns != null) {
            for (String id : new RunDeleter(store, dataDir).olderThan(keepRuns, now)) {
                LOG.info("Run {} is older than store.keepRuns, and has been deleted.", id);
            }
        }
        try (Expiry expiry = store.expiry(betweenSteps)) {
            expiry.expire(config, now);
        }
    }

    /** Lets the run's writer in. */
    public static void pause() {
        LockSupport.parkNanos(BETWEEN_STEPS.toNanos());
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException();
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
        if (!Uninterruptibles.awaitTerminationUninterruptibly(thread, MAX_STEP)) {
            LOG.debug("A step of expiry is still under way. It is a transaction, so it may be cut off.");
        }
    }

    private void round() {
        try {
            sweep(config, store, dataDir, Uptime.now(), RetentionService::pause);
            failing = false;
        } catch (CancellationException e) {
            LOG.debug("Expiry was cut short, and goes on next time.", e);
        } catch (RuntimeException e) {
            if (!failing) {
                LOG.warn(
                        "Old history cannot be removed just now. {}",
                        e instanceof SoakException known ? known.problem() : e.toString());
            }
            failing = true;
        }
    }
}
