package io.pgsoak.run.drivers;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.Config;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.load.driver.LoadDriver;
import io.pgsoak.load.driver.TickLoop;
import io.pgsoak.load.workload.Share;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Tick;
import io.pgsoak.os.Threads;
import io.pgsoak.sample.SamplerScheduler;
import io.pgsoak.sample.server.LedgerSampler;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drives one share for as long as one lease lasts, on a thread of its own. Its reports wait until they are taken. */
final class ShareRunner {
    private static final Logger LOG = LoggerFactory.getLogger(ShareRunner.class);
    private static final Duration MAX_SLEEP = Duration.ofMillis(50);
    private static final Duration HEAD_START = Duration.ofMillis(200);

    /** A second that is over. It has no report if there was no load in it. */
    record Post(long second, @Nullable TickReport report) {}

    private final JobResources resources;
    private final Leases.Grant grant;
    private final Share share;
    private final StoreClock clock;
    private final Supplier<JobSpec> spec;
    private final long driverId;
    private final Queue<Post> posts = new ConcurrentLinkedQueue<>();
    private final Thread thread;
    private volatile boolean connected;
    private volatile boolean leaving;
    private volatile String trouble = "";

    ShareRunner(JobResources resources, Leases.Grant grant, StoreClock clock, Supplier<JobSpec> spec, long driverId) {
        this.resources = resources;
        this.grant = grant;
        this.clock = clock;
        this.spec = spec;
        this.driverId = driverId;
        share = new Share(grant.share(), resources.config().scale().shares());
        thread = Threads.create("share-" + (grant.share() + 1), this::work);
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
        JobSpec first = spec.get();
        LoadConfig load = first.phase() == JobSpec.Phase.DRIVING
                ? resources.config().load().withoutRampUp()
                : resources.config().load();
        if (grant.lostToken() != 0) {
            resources
                    .servers()
                    .forEach(server -> SessionTags.evict(server, SessionTags.ofLease(first.job(), grant.lostToken())));
        }
        try (LoadDriver driver = new LoadDriver(
                        resources.endpoints().tagged(SessionTags.ofLease(first.job(), token())),
                        resources.workload().mix(first.dataSeed(), load.clients(), share),
                        load,
                        first.seed() + share.number() + (long) grant.earlierHolders() * share.of(),
                        share);
                SamplerScheduler ledger = SamplerScheduler.onOneThread(
                        resources.target(),
                        "",
                        LedgerSampler.of(driver.ledger()),
                        resources.config().sampling().interval(),
                        0,
                        clock::now,
                        sample -> {})) {
            driver.connect();
            connected = true;
            while (!leaving && spec.get().phase() != JobSpec.Phase.DRIVING) {
                Uninterruptibles.sleepUninterruptibly(MAX_SLEEP);
            }
            long second = Math.max(
                    spec.get().commands().start(), clock.now().plus(HEAD_START).getEpochSecond() + 1);
            if (!leaving && second < spec.get().commands().end()) {
                ledger.start();
                drive(driver, second);
            }
        } catch (RuntimeException e) {
            trouble = JobPreparer.describe(e);
            LOG.warn(trouble);
        }
    }

    private void drive(LoadDriver driver, long first) {
        JobSpec.Commands commands = spec.get().commands();
        Config config = resources.config();
        Optional.ofNullable(config.load().transactions())
                .ifPresent(all -> driver.limitTo(Math.max(0, share.part((long) all) - grant.transactionsDone())));
        Double usual = config.load().rate();
        if (usual != null && config.schedule().setsRates()) {
            driver.follow(second -> config.schedule().rateAt(second, usual), Math.max(0, first - commands.zero()));
        }
        posts.add(new Post(first - 1, null));
        DriverUsage usage = new DriverUsage(driverId, driver.wakeUpDelay());
        new TickLoop() {
            @Override
            protected Instant now() {
                return clock.now();
            }

            @Override
            protected long nanoTimeAt(Instant time) {
                return clock.nanoTimeAt(time.getEpochSecond());
            }

            @Override
            protected LoadControlState controlState() {
                return spec.get().commands().toControlState();
            }

            /** It may have lost its lease. */
            @Override
            protected boolean mayGoOnAfter(Duration stood) {
                return stood.compareTo(Leases.TERM) < 0;
            }

            @Override
            protected boolean ends(Instant present, Duration stood, boolean paused) {
                return leaving
                        || present.getEpochSecond() >= spec.get().commands().end()
                        || !mayGoOnAfter(stood);
            }

            @Override
            protected Instant accept(Second second) {
                posts.add(new Post(
                        second.at().getEpochSecond(),
                        second.tick() instanceof Tick.Driven tick
                                ? new TickReport(
                                        share.number(),
                                        !second.skippedSeconds() && !driver.isDone(),
                                        tick,
                                        driver.takeEvents(second.at()),
                                        usage.take(second.stood()))
                                : null));
                return second.present();
            }
        }.run(driver, Instant.ofEpochSecond(first));
    }
}
