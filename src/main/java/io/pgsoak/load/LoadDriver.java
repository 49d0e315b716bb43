package io.pgsoak.load;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.model.Tick;
import io.pgsoak.model.Words;
import io.pgsoak.pg.Database;
import io.pgsoak.pg.Failures;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drives a mix on a number of connections, flat out or at a fixed rate. It is started once. */
public final class LoadDriver implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LoadDriver.class);
    private static final Duration DRAIN = Duration.ofSeconds(10);
    private static final Duration AFTER_ABORT = Duration.ofSeconds(1);

    private final Scoreboard scoreboard;
    private final @Nullable Schedule schedule;
    private final List<Worker> workers = new ArrayList<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private volatile long originNanos;
    private volatile boolean running = true;

    public LoadDriver(Database database, Mix mix, LoadConfig config, long seed) {
        Double rate = config.rate();
        scoreboard = new Scoreboard(mix.types());
        schedule = rate == null ? null : new Schedule(rate);
        Worker.Crew crew =
                new Worker.Crew(database, scoreboard, schedule, new Complaints(), this::nanos, () -> running);
        SplittableRandom random = new SplittableRandom(seed);
        for (int client = 0; client < config.clients(); client++) {
            workers.add(new Worker(crew, mix.terminal(client, config.clients(), random.split())));
        }
    }

    /** Opens every connection, so that the first second is a full one and a server with too few is noticed at once. */
    public void connect() {
        for (int client = 0; client < workers.size(); client++) {
            try {
                workers.get(client).connect();
            } catch (SQLException e) {
                throw Failures.explain("Cannot connect client " + (client + 1) + " of " + workers.size(), e);
            }
        }
    }

    /** Lets the load begin at a {@link System#nanoTime} that may lie ahead. */
    public void start(long atNanoTime) {
        originNanos = atNanoTime;
        List<Thread> created = new ArrayList<>();
        for (Worker worker : workers) {
            Thread thread = new Thread(worker, "client-" + (created.size() + 1));
            thread.setDaemon(true);
            created.add(thread);
        }
        threads.addAll(created);
        created.forEach(Thread::start);
    }

    /** Takes all that finished since the last tick. */
    public Tick tick(Instant second) {
        long now = nanos();
        return scoreboard.take(second, now, schedule == null ? 0 : schedule.trim(now), scoreboard.connected());
    }

    /** Stops the load. The transactions under way are waited for, and count in this last tick. */
    public Tick lastTick(Instant second) {
        long now = nanos();
        int connected = scoreboard.connected();
        close();
        return scoreboard.take(second, now, schedule == null ? 0 : schedule.abandon(now), connected);
    }

    /** Forgets what fell due while this process was not running: the server is not to blame for it. */
    public void forgiveBacklog() {
        if (schedule != null) {
            schedule.skipTo(nanos());
        }
    }

    @Override
    public synchronized void close() {
        if (!running) {
            return;
        }
        running = false;
        if (threads.isEmpty()) {
            workers.forEach(Worker::disconnect);
        }
        threads.forEach(LockSupport::unpark);
        join(DRAIN);
        long stuck = threads.stream().filter(Thread::isAlive).count();
        if (stuck > 0) {
            LOG.warn(
                    "Giving up on {} that the server has not answered {} after the end of the load.",
                    Words.count(stuck, "client"),
                    Words.duration(DRAIN));
        }
        workers.forEach(Worker::abort);
        join(AFTER_ABORT);
    }

    private void join(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        for (Thread thread : threads) {
            Uninterruptibles.joinUninterruptibly(thread, Duration.ofNanos(deadline - System.nanoTime()));
        }
    }

    private long nanos() {
        return System.nanoTime() - originNanos;
    }
}
