package io.pgsoak.run.drivers;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.Config;
import io.pgsoak.config.ScaleConfig;
import io.pgsoak.os.Threads;
import io.pgsoak.postgres.Database;
import io.pgsoak.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one job's JobSpec fresh in the store, on a thread of its own, and clears away what silent drivers leave. */
public final class JobCoordinator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JobCoordinator.class);
    private static final Duration PASS = Duration.ofMillis(250);

    private final Store store;
    private final Database target;
    private final ScaleConfig scale;
    private final boolean resumable;
    private final Thread thread = Threads.create("job-coordinator", this::work);
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile JobSpec orders;
    private volatile Supplier<Instant> clock = Instant::now;
    private boolean swept;

    /** @param resumable whether the drivers are to go on when this process ends under load */
    public JobCoordinator(Config config, Store store, Database target, long job, long seed, boolean resumable) {
        this.store = store;
        this.target = target;
        this.scale = config.scale();
        this.resumable = resumable;
        orders = new JobSpec(
                JobSpec.PROTOCOL,
                job,
                JobSpec.Phase.LOADING,
                target.place(),
                config.masked(),
                seed,
                seed,
                JobSpec.Commands.NONE);
    }

    public long job() {
        return orders.job();
    }

    /** Asks for help with the data. A resumed run does not, so that the JobSpec that it left stands until it drives again. */
    public void callForLoading() {
        give(orders);
    }

    /** Hears which seed the data turned out to have, and which clock the run goes by. */
    public void settle(long dataSeed, Supplier<Instant> timeline) {
        clock = timeline;
        orders = orders.withData(dataSeed);
    }

    /** Waits for as long as it takes, until the drivers are there and the clients of every share have connected. */
    public void gather(Consumer<String> waiting) throws InterruptedException {
        give(orders.in(JobSpec.Phase.GATHERING));
        try (StoreConnection line = new StoreConnection(store, problem -> {})) {
            DriverQuorum quorum = new DriverQuorum(job(), scale, waiting);
            while (!(line.attempt(quorum::take) && quorum.isComplete())) {
                if (quorum.hasEnoughDrivers()) {
                    give(orders.in(JobSpec.Phase.CONNECTING));
                }
                Thread.sleep(PASS.toMillis());
            }
        }
    }

    void apply(JobSpec.Commands commands) {
        give(orders.driving(commands));
    }

    void releaseDrivers() {
        give(orders.in(JobSpec.Phase.ENDED));
    }

    @Override
    public void close() {
        if (thread.isAlive() && !(resumable && orders.phase() == JobSpec.Phase.DRIVING)) {
            releaseDrivers();
        }
        closed.countDown();
        Uninterruptibles.joinUninterruptibly(thread, Leases.TERM);
    }

    private synchronized void give(JobSpec next) {
        orders = next;
        if (thread.getState() == Thread.State.NEW) {
            thread.start();
        }
    }

    private void work() {
        try (StoreConnection line = new StoreConnection(
                store, problem -> LOG.warn("{} The drivers go on, and keep their ticks.", problem))) {
            do {
                line.attempt(handle -> pass(handle, line));
            } while (!Uninterruptibles.awaitUninterruptibly(closed, PASS));
            line.attempt(this::publish);
        }
    }

    private void pass(Handle handle, StoreConnection line) {
        OffsetDateTime now = publish(handle);
        if (!swept) {
            handle.execute("DELETE FROM fleet_leases WHERE job != ?", job());
            handle.execute("DELETE FROM fleet_ticks WHERE job != ?", job());
            swept = true;
        }
        if (line.isSteadyFor(Leases.TERM)) {
            new Leases(handle, job()).expire(now, clock.get().getEpochSecond());
            handle.execute(
                    "DELETE FROM fleet_leases WHERE ended IS NOT NULL AND NOT connected AND transactions = 0 AND NOT expired");
            for (long silent : handle.select(
                            "DELETE FROM fleet_drivers WHERE seen_at < ? RETURNING id", now.minus(Leases.TERM))
                    .mapTo(long.class)
                    .list()) {
                if (orders.phase() == JobSpec.Phase.LOADING) {
                    SessionTags.evict(target, SessionTags.ofDriver(silent));
                }
            }
        }
    }

    /** Returns the store's time. */
    private OffsetDateTime publish(Handle handle) {
        return handle.select("""
        INSERT INTO fleet_orders (job, orders, lead_micros, written_at)
        VALUES (?, ?, ? - CAST(extract(epoch FROM clock_timestamp()) * 1000000 AS bigint), clock_timestamp())
        ON CONFLICT (sole) DO UPDATE
        SET job = excluded.job, orders = excluded.orders, lead_micros = excluded.lead_micros, written_at = excluded.written_at
        RETURNING written_at
        """, job(), orders.encode(), ChronoUnit.MICROS.between(Instant.EPOCH, clock.get()))
                .mapTo(OffsetDateTime.class)
                .one();
    }
}
