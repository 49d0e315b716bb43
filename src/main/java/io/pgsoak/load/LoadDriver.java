package io.pgsoak.load;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.model.Event;
import io.pgsoak.model.Regime;
import io.pgsoak.model.Tick;
import io.pgsoak.model.Words;
import io.pgsoak.pg.Database;
import io.pgsoak.pg.Failures;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    private static final Duration BEFORE_PAUSE = Duration.ofMillis(500);

    /**
     * A statement that has had no answer for long.
     *
     * @param abandon cuts its connection, unless the answer has come meanwhile
     */
    public record Unanswered(int backendPid, Runnable abandon) {}

    private final Mix mix;
    private final int clients;
    private final Scoreboard scoreboard;
    private final Scoreboard upkeep = new Scoreboard(List.of("upkeep"));
    private final Quota quota = new Quota();
    private final Pacer pacer;
    private final Gate gate;
    private final boolean rateIsCeiling;
    private final List<Worker> workers = new ArrayList<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private @Nullable Double rate;
    private long abandoned;

    public LoadDriver(Database database, Mix mix, LoadConfig config, long seed) {
        this.mix = mix;
        clients = config.clients();
        rate = config.rate();
        scoreboard = new Scoreboard(mix.types());
        pacer = new Pacer(rate == null ? null : new Schedule(rate, 0));
        Complaints complaints = new Complaints();
        Duration lifetime = config.connectionLifetime();
        gate = new Gate(database, mix.ledger(), complaints, !Duration.ZERO.equals(lifetime));
        Worker.Crew crew = new Worker.Crew(gate, pacer, complaints, "load", scoreboard, true, quota, lifetime);
        SplittableRandom random = new SplittableRandom(seed);
        for (int client = 0; client < clients; client++) {
            workers.add(new Worker(
                    crew, mix.terminal(client, random.split()), config.rampUp().toNanos() / clients * client));
        }
        rateIsCeiling = workers.stream().anyMatch(Worker::hasTimetable);
        Worker.Crew keepers = new Worker.Crew(
                gate,
                pacer,
                complaints,
                "upkeep",
                upkeep,
                false,
                new Quota(),
                Duration.ZERO.equals(lifetime) ? null : lifetime);
        mix.upkeep().forEach(terminal -> workers.add(new Worker(keepers, terminal, 0)));
    }

    public Ledger ledger() {
        return mix.ledger();
    }

    /** Opens every connection, so that the first second is a full one and a server with too few is noticed at once. */
    @Override
    public void connect() {
        for (int client = 0; client < workers.size(); client++) {
            try {
                workers.get(client).link().open();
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
    public void limitTo(long transactions) {
        quota.limitTo(transactions);
    }

    @Override
    public boolean isDone() {
        return quota.isMet();
    }

    @Override
    public void start(long atNanoTime) {
        pacer.beginAt(atNanoTime);
        List<Thread> created = new ArrayList<>();
        for (Worker worker : workers) {
            Thread thread = new Thread(worker, "client-" + (created.size() + 1));
            thread.setDaemon(true);
            created.add(thread);
        }
        threads.addAll(created);
        created.forEach(Thread::start);
    }

    /** What is still owed at the old rate is dropped. */
    @Override
    public synchronized void steer(Regime regime) {
        Pacer.State state = regime.isPaused() ? Pacer.State.PAUSED : Pacer.State.RUNNING;
        Pacer.Phase before = pacer.phase();
        if (before.state() == Pacer.State.ENDED || (before.state() == state && Objects.equals(rate, regime.rate()))) {
            return;
        }
        long now = threads.isEmpty() ? 0 : pacer.nanos();
        abandoned += before.schedule() == null ? 0 : before.schedule().abandon(now);
        rate = regime.rate();
        if (before.state() == Pacer.State.PAUSED) {
            pacer.resumeAt(now);
        }
        enter(new Pacer.Phase(state, rate == null || regime.isPaused() ? null : new Schedule(rate, now)));
        if (regime.isPaused()) {
            // So that the transactions under way count in the last tick before the pause.
            while (scoreboard.connected() > 0 && !threads.isEmpty() && pacer.nanos() - now < BEFORE_PAUSE.toNanos()) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
            }
        } else if (before.state() == Pacer.State.PAUSED) {
            scoreboard.forgetSilence(now);
            scoreboard.forgetCutOff();
        }
    }

    @Override
    public Tick tick(Instant second) {
        long now = pacer.nanos();
        Schedule schedule = pacer.phase().schedule();
        return take(second, now, schedule == null ? 0 : schedule.trim(now), scoreboard.connected());
    }

    /** Stops the load. The transactions under way are waited for, and count in this last tick. */
    @Override
    public Tick lastTick(Instant second) {
        long now = pacer.nanos();
        int connected = scoreboard.connected();
        Schedule schedule = pacer.phase().schedule();
        close();
        return take(second, now, schedule == null || isDone() ? 0 : schedule.abandon(now), connected);
    }

    @Override
    public List<Event> takeEvents(Instant at) {
        return ledger().takeLoss().stream()
                .map(loss -> new Event(
                        Event.Kind.COMMITS_LOST,
                        at,
                        null,
                        gate.isSynchronous() ? "synchronous" : "asynchronous",
                        "The server has lost " + mix.describe(loss) + " that it had acknowledged.",
                        Map.of("commits", (double) loss.commits())))
                .toList();
    }

    @Override
    public void beat() {
        pacer.beat();
    }

    /** Forgets what fell due while this process was not running: the server is not to blame for it. */
    @Override
    public void forgiveBacklog() {
        Schedule schedule = pacer.phase().schedule();
        if (schedule != null) {
            schedule.skipTo(pacer.nanos());
        }
        pacer.resumeAt(pacer.nanos());
        scoreboard.forgetSilence(pacer.nanos());
    }

    public List<Unanswered> unansweredFor(Duration time) {
        long now = pacer.nanos();
        return threads.isEmpty() || now - pacer.awakeSince(now) < time.toNanos()
                ? List.of()
                : workers.stream()
                        .flatMap(worker -> worker.unanswered(time).stream())
                        .toList();
    }

    @Override
    public synchronized void close() {
        if (pacer.phase().state() == Pacer.State.ENDED) {
            return;
        }
        enter(new Pacer.Phase(Pacer.State.ENDED, null));
        if (threads.isEmpty()) {
            workers.forEach(worker -> worker.link().close());
        }
        join(DRAIN);
        long stuck = threads.stream().filter(Thread::isAlive).count();
        if (stuck > 0) {
            LOG.warn(
                    "Giving up on {} that the server has not answered {} after the end of the load.",
                    Words.count(stuck, "client"),
                    Words.duration(DRAIN));
        }
        workers.forEach(worker -> worker.link().abort());
        join(AFTER_ABORT);
    }

    private void enter(Pacer.Phase phase) {
        pacer.enter(phase);
        threads.forEach(LockSupport::unpark);
    }

    private synchronized Tick take(Instant second, long now, long dropped, int connected) {
        Tick.Upkeep kept = workers.size() == clients
                ? null
                : new Tick.Upkeep(upkeep.takeOperations().get(0), mix.takeUpkeepRows());
        Tick tick = scoreboard.take(second, now, rateIsCeiling ? 0 : dropped + abandoned, connected, kept);
        abandoned = 0;
        return tick;
    }

    private void join(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        for (Thread thread : threads) {
            Uninterruptibles.joinUninterruptibly(thread, Duration.ofNanos(deadline - System.nanoTime()));
        }
    }
}
