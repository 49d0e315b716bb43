package io.pgsoak.fleet.lead;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.Config;
import io.pgsoak.config.ScaleConfig;
import io.pgsoak.fleet.Leases;
import io.pgsoak.fleet.Orders;
import io.pgsoak.fleet.StoreLine;
import io.pgsoak.fleet.Tags;
import io.pgsoak.pg.Database;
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

/** Keeps one job's orders fresh in the store, on a thread of its own, and clears away what silent drivers leave. */
public final class Foreman implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Foreman.class);
    private static final Duration PASS = Duration.ofMillis(250);

    private final Store store;
    private final Database target;
    private final ScaleConfig scale;
    private final boolean resumable;
    private final Thread thread = new Thread(this::work, "foreman");
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile Orders orders;
    private volatile Supplier<Instant> clock = Instant::now;
    private boolean swept;

    /** @param resumable whether the drivers are to go on when this process ends under load */
    public Foreman(Config config, Store store, Database target, long job, long seed, boolean resumable) {
        this.store = store;
        this.target = target;
        this.scale = config.scale();
        this.resumable = resumable;
        orders = new Orders(
                Orders.PROTOCOL,
                job,
                Orders.Phase.LOADING,
                target.place(),
                config.masked(),
                seed,
                seed,
                Orders.Steering.NONE);
        thread.setDaemon(true);
    }

    public long job() {
        return orders.job();
    }

    /** Asks for help with the data. A resumed run does not, so that the orders it left stand until it drives again. */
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
        give(orders.in(Orders.Phase.GATHERING));
        try (StoreLine line = new StoreLine(store, problem -> {})) {
            Muster muster = new Muster(job(), scale, waiting);
            while (!(line.attempt(muster::take) && muster.isComplete())) {
                if (muster.hasEnoughDrivers()) {
                    give(orders.in(Orders.Phase.CONNECTING));
                }
                Thread.sleep(PASS.toMillis());
            }
        }
    }

    void steer(Orders.Steering steering) {
        give(orders.driving(steering));
    }

    void dismiss() {
        give(orders.in(Orders.Phase.ENDED));
    }

    @Override
    public void close() {
        if (thread.isAlive() && !(resumable && orders.phase() == Orders.Phase.DRIVING)) {
            dismiss();
        }
        closed.countDown();
        Uninterruptibles.joinUninterruptibly(thread, Leases.TERM);
    }

    private synchronized void give(Orders next) {
        orders = next;
        if (thread.getState() == Thread.State.NEW) {
            thread.start();
        }
    }

    private void work() {
        try (StoreLine line =
                new StoreLine(store, problem -> LOG.warn("{} The drivers go on, and keep their ticks.", problem))) {
            do {
                line.attempt(handle -> pass(handle, line));
            } while (!Uninterruptibles.awaitUninterruptibly(closed, PASS));
            line.attempt(this::publish);
        }
    }

    private void pass(Handle handle, StoreLine line) {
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
                if (orders.phase() == Orders.Phase.LOADING) {
                    Tags.evict(target, Tags.ofDriver(silent));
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
