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
public final class LoadDriver implements TickSource {
    private static final Logger LOG = LoggerFactory.getLogger(LoadDriver.class);
    private static final Duration DRAIN = Duration.ofSeconds(10);
    private static final Duration AFTER_ABORT = Duration.ofSeconds(1);

    private final Mix mix;
    private final int clients;
    private final Scoreboard scoreboard;
    private final Scoreboard upkeep = new Scoreboard(List.of("upkeep"));
    private final @Nullable Schedule schedule;
    private final List<Worker> workers = new ArrayList<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private volatile long originNanos;
    private volatile boolean running = true;

    public LoadDriver(Database database, Mix mix, LoadConfig config, long seed) {
        this.mix = mix;
        clients = config.clients();
        Double rate = config.rate();
        scoreboard = new Scoreboard(mix.types());
        schedule = rate == null ? null : new Schedule(rate);
        Complaints complaints = new Complaints();
        Worker.Crew crew =
                new Worker.Crew(database, "load", scoreboard, schedule, complaints, this::nanos, () -> running);
        SplittableRandom random = new SplittableRandom(seed);
        for (int client = 0; client < clients; client++) {
            workers.add(new Worker(crew, mix.terminal(client, random.split())));
        }
        Worker.Crew keepers = new Worker.Crew(database, "upkeep", upkeep, null, complaints, this::nanos, () -> running);
        mix.upkeep().forEach(terminal -> workers.add(new Worker(keepers, terminal)));
    }

    /** Opens every connection, so that the first second is a full one and a server with too few is noticed at once. */
    @Override
    public void connect() {
        for (int client = 0; client < workers.size(); client++) {
            try {
                workers.get(client).connect();
            } catch (SQLException e) {
                throw Failures.explain(
                        client < clients
                                ? "Cannot connect client " + (client + 1) + " of " + clients
                                : "Cannot connect for upkeep",
                        e);
            }
        }
    }

    @Override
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

    @Override
    public Tick tick(Instant second) {
        long now = nanos();
        return scoreboard.take(
                second, now, schedule == null ? 0 : schedule.trim(now), scoreboard.connected(), takeUpkeep());
    }

    /** Stops the load. The transactions under way are waited for, and count in this last tick. */
    @Override
    public Tick lastTick(Instant second) {
        long now = nanos();
        int connected = scoreboard.connected();
        close();
        return scoreboard.take(second, now, schedule == null ? 0 : schedule.abandon(now), connected, takeUpkeep());
    }

    /** Forgets what fell due while this process was not running: the server is not to blame for it. */
    @Override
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

    private Tick.@Nullable Upkeep takeUpkeep() {
        return workers.size() == clients
                ? null
                : new Tick.Upkeep(upkeep.takeOperations().get(0), mix.takeUpkeepRows());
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
