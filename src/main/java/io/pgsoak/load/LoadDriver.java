package io.pgsoak.load;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.load.client.ClientThreads;
import io.pgsoak.load.client.Complaints;
import io.pgsoak.load.client.Gate;
import io.pgsoak.load.client.Link;
import io.pgsoak.load.client.Scoreboard;
import io.pgsoak.load.client.Worker;
import io.pgsoak.load.pace.Pacer;
import io.pgsoak.load.pace.Punctuality;
import io.pgsoak.load.pace.Quota;
import io.pgsoak.load.pace.Schedule;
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
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drives a mix on a number of connections, flat out or at a fixed rate. It is started once. */
public final class LoadDriver implements TickSource {
    private static final Logger LOG = LoggerFactory.getLogger(LoadDriver.class);
    private static final Duration DRAIN = Duration.ofSeconds(10);
    private static final Duration AFTER_ABORT = Duration.ofSeconds(1);
    private static final Duration BEFORE_PAUSE = Duration.ofMillis(500);

    private final Mix mix;
    private final int clients;
    private final Scoreboard scoreboard;
    private final Scoreboard upkeep = new Scoreboard(List.of("upkeep"));
    private final Quota quota = new Quota();
    private final Pacer pacer;
    private final List<Gate> gates;
    private final Share share;

    private final Pacing pacing;

    private final boolean overSocket;
    private final boolean hasUpkeep;
    private final boolean rateIsCeiling;
    private final List<Worker> workers = new ArrayList<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();

    /** Drives all of a load straight at the target. */
    public LoadDriver(Database database, Mix mix, LoadConfig config, long seed) {
        this(Entrances.direct(database), mix, config, seed, Share.WHOLE);
    }

    /** Takes the mix of that share, and the settings and rates of the whole load. */
    public LoadDriver(Entrances entrances, Mix mix, LoadConfig config, long seed, Share share) {
        this.mix = mix;
        this.share = share;
        clients = share.part(config.clients());

        overSocket = entrances.all().anyMatch(entrance -> entrance.database().isOverSocket());

        scoreboard = new Scoreboard(mix.types());
        pacing = new Pacing(
                config.rate(), share, (double) clients / config.clients(), () -> threads.forEach(LockSupport::unpark));
        pacer = pacing.clients();
        Complaints complaints = new Complaints();
        Duration lifetime = config.connectionLifetime();
        Function<Entrance, Gate> gateAt =
                entrance -> new Gate(entrance, mix.ledger(), complaints, !Duration.ZERO.equals(lifetime));
        gates = entrances.writers().stream().map(gateAt).toList();
        List<Gate> readers = entrances.readers().stream().map(gateAt).toList();
        LoadConfig.Terminals terminals = config.terminals();
        boolean thinks = terminals != null && terminals.think();
        Worker.Crew crew = new Worker.Crew(pacer, complaints, "load", scoreboard, true, thinks, quota, lifetime);
        SplittableRandom random = new SplittableRandom(seed);
        for (int client = 0; client < clients; client++) {
            int place = share.before(config.clients()) + client;
            workers.add(new Worker(
                    crew,
                    gates.get(place % gates.size()),
                    readers.isEmpty() ? null : readers.get(place % readers.size()),
                    mix.terminal(client, random.split()),
                    config.rampUp().toNanos() / clients * client));
        }
        rateIsCeiling = workers.stream().anyMatch(Worker::hasTimetable);
        Worker.Crew keepers = new Worker.Crew(
                pacer,
                complaints,
                "upkeep",
                upkeep,
                false,
                false,
                new Quota(),
                Duration.ZERO.equals(lifetime) ? null : lifetime);
        List<Terminal> keeping = mix.upkeep();
        hasUpkeep = !keeping.isEmpty();
        keeping.forEach(terminal -> workers.add(new Worker(keepers, nextGate(), null, terminal, 0)));
        Worker.Crew companions =
                new Worker.Crew(pacing.companions(), complaints, "load", scoreboard, true, false, quota, lifetime);
        mix.companions(random).forEach(terminal -> workers.add(new Worker(companions, nextGate(), null, terminal, 0)));
    }

    private Gate nextGate() {
        return gates.get((share.number() + workers.size()) % gates.size());
    }

    public List<Stage> stages() {
        return mix.stages();
    }

    /** Goes on to one of the stages. What is still owed in the last is dropped. It may be called before the start. */
    public synchronized void enter(int index) {

        mix.enter(index);
        long now = now();
        pacing.enter(stages().get(index), now);
        scoreboard.forgetSilence(now);
    }

    /** Whether the present stage has done its work. */
    public boolean isThrough() {
        return mix.isThrough();
    }

    /** Before the start: has the rate go by the second of load, of which some may be done, until an operator sets it. */
    public synchronized void follow(LongToDoubleFunction scheduled, long done) {
        pacing.follow(scheduled, done);
    }

    public Punctuality punctuality() {
        return pacer.punctuality();
    }

    public Ledger ledger() {
        return mix.ledger();
    }

    /** Opens every connection, so that the first second is a full one and a server with too few is noticed at once. */
    @Override
    public void connect() {
        for (int client = 0; client < workers.size(); client++) {
            try {
                for (Link link : workers.get(client).links()) {
                    link.open();
                }
            } catch (SQLException e) {
                throw Failures.explain(
                        client < clients
                                ? "Cannot connect client " + (client + 1) + " of " + clients
                                : "Cannot connect for the work beside the clients",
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
        // The first clients must not keep the CPU from the starting of the last.
        pacing.beginAt(System.nanoTime() + Duration.ofDays(1).toNanos());
        threads.addAll(ClientThreads.start(workers, overSocket));
        pacing.beginAt(atNanoTime);
        threads.forEach(LockSupport::unpark);
    }

    /** What is still owed at the old rate is dropped. */
    @Override
    public synchronized void steer(Regime regime) {
        Pacer.State before = pacing.state();
        long now = now();
        if (!pacing.steer(regime, now)) {
            return;
        }
        if (regime.isPaused()) {
            // So that the transactions under way count in the last tick before the pause.
            while (scoreboard.connected() > 0 && !threads.isEmpty() && pacer.nanos() - now < BEFORE_PAUSE.toNanos()) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
            }
        } else if (before == Pacer.State.PAUSED) {
            scoreboard.forgetSilence(now);
            scoreboard.forgetCutOff();
        }
    }

    @Override
    public Tick.Driven tick(Instant second) {
        long now = pacer.nanos();
        return take(
                second,
                now,
                pacing.schedules().mapToLong(schedule -> schedule.trim(now)).sum(),
                scoreboard.connected());
    }

    /** Stops the load. The transactions under way are waited for, and count in this last tick. */
    @Override
    public Tick.Driven lastTick(Instant second) {
        long now = pacer.nanos();
        int connected = scoreboard.connected();
        List<Schedule> owed = pacing.schedules().toList();
        close();
        return take(
                second,
                now,
                isDone()
                        ? 0
                        : owed.stream()
                                .mapToLong(schedule -> schedule.abandon(now))
                                .sum(),
                connected);
    }

    @Override
    public List<Event> takeEvents(Instant at) {
        Stream<Event> unchecked = ledger().takeUnchecked()
                ? Stream.of(Event.commitsUnchecked(
                        at, "The server has been away, and does not show whether it kept every commit."))
                : Stream.empty();
        return Stream.concat(
                        ledger().takeLoss().stream()
                                .map(loss -> new Event(
                                        Event.Kind.COMMITS_LOST,
                                        at,
                                        null,
                                        gates.stream().allMatch(Gate::isSynchronous) ? "synchronous" : "asynchronous",
                                        "The server has lost " + mix.describe(loss) + " that it had acknowledged.",
                                        Map.of("commits", (double) loss.commits()))),
                        unchecked)
                .toList();
    }

    @Override
    public void beat() {
        pacing.beat();
    }

    /** Forgets what fell due while this process was not running: the server is not to blame for it. */
    @Override
    public synchronized void forgiveBacklog() {
        pacing.forgiveBacklog(now());
        scoreboard.forgetSilence(pacer.nanos());
    }

    @Override
    public synchronized void close() {
        if (pacing.state() == Pacer.State.ENDED) {
            return;
        }
        pacing.end();
        if (threads.isEmpty()) {
            workers.forEach(worker -> worker.links().forEach(Link::close));
        }
        join(DRAIN);
        long stuck = threads.stream().filter(Thread::isAlive).count();
        if (stuck > 0) {
            LOG.warn(
                    "Giving up on {} that the server has not answered {} after the end of the load.",
                    Words.count(stuck, "client"),
                    Words.duration(DRAIN));
        }
        workers.forEach(worker -> worker.links().forEach(Link::abort));
        join(AFTER_ABORT);
    }

    private long now() {
        return threads.isEmpty() ? 0 : pacer.nanos();
    }

    private synchronized Tick.Driven take(Instant second, long now, long dropped, int connected) {
        Tick.Upkeep kept =
                !hasUpkeep ? null : new Tick.Upkeep(upkeep.takeOperations().get(0), mix.takeUpkeepRows());
        long abandoned = pacing.endSecond();
        return scoreboard.take(
                second, now, rateIsCeiling ? 0 : dropped + abandoned, connected, kept, mix.takeRowsWritten());
    }

    private void join(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        for (Thread thread : threads) {
            Uninterruptibles.joinUninterruptibly(thread, Duration.ofNanos(deadline - System.nanoTime()));
        }
    }
}
