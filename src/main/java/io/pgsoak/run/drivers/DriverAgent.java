package io.pgsoak.run.drivers;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.Config;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Format;
import io.pgsoak.postgres.Database;
import io.pgsoak.store.Store;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of {@code pgsoak driver}: it checks in with the store twice a second, and serves one job after another. */
public final class DriverAgent {
    private static final Logger LOG = LoggerFactory.getLogger(DriverAgent.class);
    private static final long PASS_MILLIS = 500;

    /** A pass comes this long after the tick, so that it finds the reports. */
    private static final long PHASE_MILLIS = 100;

    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(15);

    /**
     * What a driver has of its own.
     *
     * @param config of which it uses the addresses and logins
     */
    public record Dependencies(
            String name, Config config, Supplier<Database> target, Function<Config, Workload> workloads) {}

    public record JobNotice(String orders, long timelineMicros, boolean fresh) {}

    private final Dependencies means;
    private final StoreConnection line;
    private final long id = new SecureRandom().nextLong() >>> 16;
    private final StoreClock clock = new StoreClock();
    private @Nullable JobSession session;
    private String commandsText = "";
    private Optional<JobSpec> orders = Optional.empty();
    private String trouble = "";
    private long heardNanos = System.nanoTime();
    private boolean stopping;

    public DriverAgent(Dependencies means, Store store) {
        this.means = means;
        line = new StoreConnection(store, problem -> LOG.warn("{} Any load goes on, and its ticks are kept.", problem));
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
                        session == null ? "Waiting for a run" : "Driving " + Format.count(session.shares(), "share"));
            }
            stopping = true;
            long deadline = System.nanoTime() + STOP_TIMEOUT.toNanos();
            while (session != null && System.nanoTime() < deadline) {
                session.close();
                turn();
            }
            line.attempt(store -> store.execute("DELETE FROM fleet_drivers WHERE id = ?", id));
        }
    }

    private void turn() {
        if (line.attempt(this::pass)) {
            heardNanos = System.nanoTime();
        } else if (session != null && System.nanoTime() - heardNanos > JobSpec.LIFETIME.toNanos()) {
            session.close();
        }
        Uninterruptibles.sleepUninterruptibly(
                Duration.ofMillis(PASS_MILLIS - Math.floorMod(clock.now().toEpochMilli() - PHASE_MILLIS, PASS_MILLIS)));
    }

    private void pass(Handle store) {
        Optional<JobSession> present = Optional.ofNullable(session);
        OffsetDateTime now = store.createQuery("""
        INSERT INTO fleet_drivers VALUES (:id, :name, :job, :trouble, clock_timestamp())
        ON CONFLICT (id) DO UPDATE SET fit_for = :job, trouble = :trouble, seen_at = clock_timestamp()
        RETURNING seen_at
        """)
                .bind("id", id)
                .bind("name", means.name())
                .bind("job", present.flatMap(JobSession::fitFor).orElse(null))
                .bind("trouble", present.map(JobSession::trouble).orElse(trouble))
                .mapTo(OffsetDateTime.class)
                .one();
        JobSpec standing =
                read(store).filter(read -> read.phase() != JobSpec.Phase.ENDED).orElse(null);
        if (session != null) {
            session.follow(standing);
            session.pass(store, now, line.isSteadyFor(Leases.TERM));
            if (session.isOver()) {
                session = null;
                LOG.info("This driver's part in the run has ended.");
            }
        } else if (standing != null && !stopping) {
            LOG.info("Joining a run on {}.", Format.oneLine(standing.target()));
            session = new JobSession(means, id, clock, standing);
        }
    }

    /** Empty if there are none, or if the daemon has been gone for too long. */
    private Optional<JobSpec> read(Handle store) {
        long asked = System.nanoTime();
        JobNotice notice = store.select("""
        SELECT orders, CAST(extract(epoch FROM clock_timestamp()) * 1000000 AS bigint) + lead_micros AS timeline_micros,
            extract(epoch FROM clock_timestamp() - written_at) < ? AS fresh
        FROM fleet_orders
        """, JobSpec.LIFETIME.toSeconds())
                .map(ConstructorMapper.of(JobNotice.class))
                .findOne()
                .orElse(null);
        if (notice == null || !notice.fresh) {
            return Optional.empty();
        }
        clock.compare(notice.timelineMicros, asked, System.nanoTime());
        if (!notice.orders.equals(commandsText)) {
            commandsText = notice.orders;
            orders = JobSpec.decode(commandsText);
            if (orders.isEmpty() && trouble.isEmpty()) {
                LOG.warn("The daemon is a version of pgsoak that this driver cannot work with.");
            }
            trouble = orders.isEmpty() ? "It is another version of pgsoak. Install the daemon's." : "";
        }
        return orders;
    }
}
