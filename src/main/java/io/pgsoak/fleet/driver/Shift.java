package io.pgsoak.fleet.driver;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.Config;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.fleet.Leases;
import io.pgsoak.fleet.Orders;
import io.pgsoak.fleet.Tags;
import io.pgsoak.fleet.TickReport;
import io.pgsoak.load.LoadDriver;
import io.pgsoak.load.Share;
import io.pgsoak.model.Tick;
import io.pgsoak.sample.Sampling;
import io.pgsoak.sample.activity.LedgerSampler;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drives one share for as long as one lease lasts, on a thread of its own. Its reports wait until they are taken. */
final class Shift {
    private static final Logger LOG = LoggerFactory.getLogger(Shift.class);
    private static final Duration NAP = Duration.ofMillis(50);
    private static final Duration HEAD_START = Duration.ofMillis(200);

    /** A second that is over. It has no report if there was no load in it. */
    record Post(long second, @Nullable TickReport report) {}

    private final Kit kit;
    private final Leases.Grant grant;
    private final Share share;
    private final RunClock clock;
    private final Supplier<Orders> orders;
    private final long driverId;
    private final Queue<Post> posts = new ConcurrentLinkedQueue<>();
    private final Thread thread;
    private volatile boolean connected;
    private volatile boolean leaving;
    private volatile String trouble = "";

    Shift(Kit kit, Leases.Grant grant, RunClock clock, Supplier<Orders> orders, long driverId) {
        this.kit = kit;
        this.grant = grant;
        this.clock = clock;
        this.orders = orders;
        this.driverId = driverId;
        share = new Share(grant.share(), kit.config().scale().shares());
        thread = new Thread(this::work, "share-" + (grant.share() + 1));
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    long token() {
        return grant.token();
    }

    Queue<Post> posts() {
        return posts;
    }

    boolean isConnected() {
        return connected;
    }

    /** Has it end with the present second. */
    void leave() {
        leaving = true;
    }

    boolean isLeaving() {
        return leaving;
    }

    boolean isOver() {
        return !thread.isAlive();
    }

    /** Why it could not begin; empty if it could. */
    String trouble() {
        return trouble;
    }

    @Override
    public String toString() {
        return "share " + (share.number() + 1) + " of " + share.of();
    }

    private void work() {
        Orders first = orders.get();
        LoadConfig load = first.phase() == Orders.Phase.DRIVING
                ? kit.config().load().withoutRampUp()
                : kit.config().load();
        if (grant.lostToken() != 0) {
            kit.servers().forEach(server -> Tags.evict(server, Tags.ofLease(first.job(), grant.lostToken())));
        }
        try (LoadDriver driver = new LoadDriver(
                        kit.entrances().tagged(Tags.ofLease(first.job(), token())),
                        kit.workload().mix(first.dataSeed(), load.clients(), share),
                        load,
                        first.seed() + share.number() + (long) grant.forerunners() * share.of(),
                        share);
                Sampling ledger = Sampling.onOneThread(
                        kit.target(),
                        "",
                        LedgerSampler.of(driver.ledger()),
                        kit.config().sampling().interval(),
                        0,
                        clock::now,
                        sample -> {})) {
            driver.connect();
            connected = true;
            while (!leaving && orders.get().phase() != Orders.Phase.DRIVING) {
                Uninterruptibles.sleepUninterruptibly(NAP);
            }
            long second = Math.max(
                    orders.get().steering().start(),
                    clock.now().plus(HEAD_START).getEpochSecond() + 1);
            if (!leaving && second < orders.get().steering().end()) {
                ledger.start();
                drive(driver, second);
            }
        } catch (RuntimeException e) {
            trouble = Outfitter.describe(e);
            LOG.warn(trouble);
        }
    }

    private void drive(LoadDriver driver, long first) {
        Orders.Steering steering = orders.get().steering();
        Config config = kit.config();
        Optional.ofNullable(config.load().transactions())
                .ifPresent(all -> driver.limitTo(Math.max(0, share.part((long) all) - grant.transactionsDone())));
        Double usual = config.load().rate();
        if (usual != null && config.schedule().setsRates()) {
            driver.follow(second -> config.schedule().rateAt(second, usual), Math.max(0, first - steering.zero()));
        }
        driver.steer(steering.toRegime());
        driver.start(clock.nanoTimeAt(first));
        posts.add(new Post(first - 1, null));
        Gauge gauge = new Gauge(driverId, driver.punctuality());
        for (long second = first; ; ) {
            Duration stood = sleepUntil(second + 1, driver);
            long present = Math.max(second + 1, clock.second());
            boolean rested = steering.paused();
            boolean overslept = present > second + 1;
            steering = orders.get().steering();
            if (overslept) {
                driver.forgiveBacklog();
            }
            boolean last = leaving || present >= steering.end() || stood.compareTo(Leases.TERM) >= 0;
            Instant at = Instant.ofEpochSecond(second);
            if (!last) {
                driver.steer(steering.toRegime());
            }
            TickReport report = null;
            if (!rested) {
                Tick.Driven tick = last ? driver.lastTick(at) : driver.tick(at);
                report = new TickReport(
                        share.number(), !overslept && !driver.isDone(), tick, driver.takeEvents(at), gauge.take(stood));
            }
            posts.add(new Post(second, report));
            if (last) {
                return;
            }
            second = present;
        }
    }

    /** Returns how long this process stood still. If that may have cost it the lease, its clients stay held back. */
    private Duration sleepUntil(long second, LoadDriver driver) {
        Duration stood = Duration.ZERO;
        for (long now = System.nanoTime(); now < clock.nanoTimeAt(second); ) {
            long due = Math.min(clock.nanoTimeAt(second), now + NAP.toNanos());
            LockSupport.parkNanos(due - now);
            now = System.nanoTime();
            stood = now - due > NAP.toNanos() ? stood.plusNanos(now - due) : stood;
            if (stood.compareTo(Leases.TERM) < 0) {
                driver.beat();
            }
        }
        return stood;
    }
}
