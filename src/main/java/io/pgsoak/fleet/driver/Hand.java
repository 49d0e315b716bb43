package io.pgsoak.fleet.driver;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.Config;
import io.pgsoak.fleet.Leases;
import io.pgsoak.fleet.Orders;
import io.pgsoak.fleet.StoreLine;
import io.pgsoak.model.Words;
import io.pgsoak.pg.Database;
import io.pgsoak.store.Store;
import io.pgsoak.workload.Workload;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of {@code pgsoak driver}: it checks in with the store twice a second, and serves one job after another. */
public final class Hand {
    private static final Logger LOG = LoggerFactory.getLogger(Hand.class);
    private static final long PASS_MILLIS = 500;

    /** A pass comes this long after the tick, so that it finds the reports. */
    private static final long PHASE_MILLIS = 100;

    private static final Duration LONGEST_FAREWELL = Duration.ofSeconds(15);

    /**
     * What a driver has of its own.
     *
     * @param config of which it uses the addresses and logins
     */
    public record Means(String name, Config config, Supplier<Database> target, Function<Config, Workload> workloads) {}

    private record Bulletin(String orders, long timelineMicros, boolean fresh) {}

    private final Means means;
    private final StoreLine line;
    private final long id = new SecureRandom().nextLong() >>> 16;
    private final RunClock clock = new RunClock();
    private @Nullable Engagement engagement;
    private String ordersText = "";
    private Optional<Orders> orders = Optional.empty();
    private String trouble = "";
    private long heardNanos = System.nanoTime();
    private boolean stopping;

    public Hand(Means means, Store store) {
        this.means = means;
        line = new StoreLine(store, problem -> LOG.warn("{} Any load goes on, and its ticks are kept.", problem));
    }

    /**
     * Returns once it is to stop, and has given its shares back.
     *
     * @param alive hears after each pass what it is doing
     */
    public void serve(BooleanSupplier stop, Consumer<String> alive) {
        try (line) {
            while (!stop.getAsBoolean()) {
                turn();
                alive.accept(
                        engagement == null
                                ? "Waiting for a run"
                                : "Driving " + Words.count(engagement.shares(), "share"));
            }
            stopping = true;
            long deadline = System.nanoTime() + LONGEST_FAREWELL.toNanos();
            while (engagement != null && System.nanoTime() < deadline) {
                engagement.close();
                turn();
            }
            line.attempt(store -> store.execute("DELETE FROM fleet_drivers WHERE id = ?", id));
        }
    }

    private void turn() {
        if (line.attempt(this::pass)) {
            heardNanos = System.nanoTime();
        } else if (engagement != null && System.nanoTime() - heardNanos > Orders.LIFETIME.toNanos()) {
            engagement.close();
        }
        Uninterruptibles.sleepUninterruptibly(
                Duration.ofMillis(PASS_MILLIS - Math.floorMod(clock.now().toEpochMilli() - PHASE_MILLIS, PASS_MILLIS)));
    }

    private void pass(Handle store) {
        Optional<Engagement> present = Optional.ofNullable(engagement);
        OffsetDateTime now = store.createQuery("""
        INSERT INTO fleet_drivers VALUES (:id, :name, :job, :trouble, clock_timestamp())
        ON CONFLICT (id) DO UPDATE SET fit_for = :job, trouble = :trouble, seen_at = clock_timestamp()
        RETURNING seen_at
        """)
                .bind("id", id)
                .bind("name", means.name())
                .bind("job", present.flatMap(Engagement::fitFor).orElse(null))
                .bind("trouble", present.map(Engagement::trouble).orElse(trouble))
                .mapTo(OffsetDateTime.class)
                .one();
        Orders standing =
                read(store).filter(read -> read.phase() != Orders.Phase.ENDED).orElse(null);
        if (engagement != null) {
            engagement.follow(standing);
            engagement.pass(store, now, line.isSteadyFor(Leases.TERM));
            if (engagement.isOver()) {
                engagement = null;
                LOG.info("This driver's part in the run has ended.");
            }
        } else if (standing != null && !stopping) {
            LOG.info("Joining a run on {}.", Words.oneLine(standing.target()));
            engagement = new Engagement(means, id, clock, standing);
        }
    }

    /** Empty if there are none, or if the daemon has been gone for too long. */
    private Optional<Orders> read(Handle store) {
        long asked = System.nanoTime();
        Bulletin bulletin = store.select("""
        SELECT orders, CAST(extract(epoch FROM clock_timestamp()) * 1000000 AS bigint) + lead_micros,
            extract(epoch FROM clock_timestamp() - written_at) < ?
        FROM fleet_orders
        """, Orders.LIFETIME.toSeconds())
                .map((row, context) -> new Bulletin(row.getString(1), row.getLong(2), row.getBoolean(3)))
                .findOne()
                .orElse(null);
        if (bulletin == null || !bulletin.fresh) {
            return Optional.empty();
        }
        clock.compare(bulletin.timelineMicros, asked, System.nanoTime());
        if (!bulletin.orders.equals(ordersText)) {
            ordersText = bulletin.orders;
            orders = Orders.decode(ordersText);
            if (orders.isEmpty() && trouble.isEmpty()) {
                LOG.warn("The daemon is a version of pgsoak that this driver cannot work with.");
            }
            trouble = orders.isEmpty() ? "It is another version of pgsoak. Install the daemon's." : "";
        }
        return orders;
    }
}
