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
import io.pgsoak.load.pace.Tempo;
import io.pgsoak.model.Event;
import io.pgsoak.model.Regime;
import io.pgsoak.model.Step;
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
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Stream;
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
    private final List<Gate> gates;
    private final Share share;

    /** How much of the rate is this driver's. */
    private final double fraction;

    /** The companions' clock, since they have a rate of their own and rest in most stages. */
    private final Pacer beside = new Pacer(null);

    private final boolean overSocket;
    private final boolean hasUpkeep;
    private final boolean rateIsCeiling;
    private final List<Worker> workers = new ArrayList<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private @Nullable Double rate;
    private @Nullable Stage stage;
    private @Nullable LongToDoubleFunction rates;
    private long secondsDone;
    private long abandoned;

    /** Drives all of a load straight at the target. */
    public LoadDriver(Database database, Mix mix, LoadConfig config, long seed) {
        this(Entrances.direct(database), mix, config, seed, Share.WHOLE);
    }

    /** Takes the mix of that share, and the settings and rates of the whole load. */
    public LoadDriver(Entrances entrances, Mix mix, LoadConfig config, long seed, Share share) {
        this.mix = mix;
        this.share = share;
        clients = share.part(config.clients());
        fraction = (double) clients / config.clients();
        overSocket = entrances.all().anyMatch(entrance -> entrance.database().isOverSocket());
        rate = config.rate();
        scoreboard = new Scoreboard(mix.types());
        pacer = new Pacer(rate == null ? null : schedule(rate, 0));
        Complaints complaints = new Complaints();
        Duration lifetime = config.connectionLifetime();
        Function<Entrance, Gate> gateAt =
                entrance -> new Gate(entrance, mix.ledger(), complaints, !Duration.ZERO.equals(lifetime));
        gates = entrances.writers().stream().map(gateAt).toList();
        List<Gate> readers = entrances.readers().stream().map(gateAt).toList();
        Worker.Crew crew = new Worker.Crew(pacer, complaints, "load", scoreboard, true, quota, lifetime);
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
                new Quota(),
                Duration.ZERO.equals(lifetime) ? null : lifetime);
        List<Terminal> keeping = mix.upkeep();
        hasUpkeep = !keeping.isEmpty();
        keeping.forEach(terminal -> workers.add(new Worker(keepers, nextGate(), null, terminal, 0)));
        Worker.Crew companions = new Worker.Crew(beside, complaints, "load", scoreboard, true, quota, lifetime);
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
        stage = stages().get(index);
        mix.enter(index);
        long now = now();
        enter(pacer.phase().state(), now);
        scoreboard.forgetSilence(now);
    }

    /** Whether the present stage has done its work. */
    public boolean isThrough() {
        return mix.isThrough();
    }

    /** Before the start: has the rate go by the second of load, of which some may be done, until an operator sets it. */
    public synchronized void follow(LongToDoubleFunction scheduled, long done) {
        rates = scheduled;
        secondsDone = done;
        enter(pacer.phase().state(), 0);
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
        beginAt(System.nanoTime() + Duration.ofDays(1).toNanos());
        threads.addAll(ClientThreads.start(workers, overSocket));
        beginAt(atNanoTime);
        threads.forEach(LockSupport::unpark);
    }

    /** What is still owed at the old rate is dropped. */
    @Override
    public synchronized void steer(Regime regime) {
        Pacer.State state = regime.isPaused() ? Pacer.State.PAUSED : Pacer.State.RUNNING;
        Pacer.Phase before = pacer.phase();
        boolean sameRate = Objects.equals(rate, regime.rate()) && (rates == null || !regime.rateOrdered());
        if (before.state() == Pacer.State.ENDED || (before.state() == state && sameRate)) {
            return;
        }
        rates = regime.rateOrdered() ? null : rates;
        long now = now();

        rate = regime.rate();
        pacer.resumeAt(now);
        enter(state, now);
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
    public Tick.Driven tick(Instant second) {
        long now = pacer.nanos();
        return take(
                second,
                now,
                schedules().mapToLong(schedule -> schedule.trim(now)).sum(),
                scoreboard.connected());
    }

    /** Stops the load. The transactions under way are waited for, and count in this last tick. */
    @Override
    public Tick.Driven lastTick(Instant second) {
        long now = pacer.nanos();
        int connected = scoreboard.connected();
        List<Schedule> owed = schedules().toList();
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
        return ledger().takeLoss().stream()
                .map(loss -> new Event(
                        Event.Kind.COMMITS_LOST,
                        at,
                        null,
                        gates.stream().allMatch(Gate::isSynchronous) ? "synchronous" : "asynchronous",
                        "The server has lost " + mix.describe(loss) + " that it had acknowledged.",
                        Map.of("commits", (double) loss.commits())))
                .toList();
    }

    @Override
    public void beat() {
        pacer.beat();
        beside.beat();
    }

    /** Forgets what fell due while this process was not running: the server is not to blame for it. */
    @Override
    public synchronized void forgiveBacklog() {
        schedules().forEach(schedule -> schedule.skipTo(pacer.nanos()));
        if (rates != null) {
            // The seconds of load have stood still meanwhile, and the clock has not.
            enter(pacer.phase().state(), now());
        }
        pacer.resumeAt(pacer.nanos());
        scoreboard.forgetSilence(pacer.nanos());
    }

    public List<Unanswered> unansweredFor(Duration time) {
        long now = pacer.nanos();
        // Others may be waiting for a lock that the starved one holds.
        return threads.isEmpty()
                        || now - pacer.awakeSince(now) < time.toNanos()
                        || workers.stream().anyMatch(worker -> worker.isStarved(time))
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
        Pacer.Phase ended = new Pacer.Phase(Pacer.State.ENDED, null);
        enter(ended, ended);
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

    private void beginAt(long nanoTime) {
        pacer.beginAt(nanoTime);
        beside.beginAt(nanoTime);
    }

    private long now() {
        return threads.isEmpty() ? 0 : pacer.nanos();
    }

    private Stream<Schedule> schedules() {
        return Stream.of(pacer, beside)
                .flatMap(clock -> Stream.ofNullable(clock.phase().schedule()));
    }

    /** Begins the schedules afresh. A chore has none. */
    private void enter(Pacer.State state, long now) {
        abandoned += schedules().mapToLong(schedule -> schedule.abandon(now)).sum();
        boolean timed = state == Pacer.State.RUNNING && (stage == null || !stage.isChore());
        Step.Pace pace = stage == null ? null : stage.pace();
        enter(
                new Pacer.Phase(state, timed && rate != null ? schedule(rate, now) : null),
                timed && pace != null
                        ? new Pacer.Phase(state, new Schedule(pace.transactionsPerSecond(), now))
                        : new Pacer.Phase(state == Pacer.State.ENDED ? state : Pacer.State.PAUSED, null));
    }

    private Schedule schedule(double usual, long now) {
        LongToDoubleFunction scheduled = rates;
        long from = secondsDone;
        // The shares take turns, or their transactions would all fall due at the same moments.
        long stagger = (long) (((share.number() + 0.5) / share.of() - 0.5) * 1e9 / (usual * fraction));
        return scheduled == null
                ? new Schedule(usual * fraction, now + stagger)
                : new Schedule(new Tempo.Varying(second -> fraction * scheduled.applyAsDouble(from + second)), now);
    }

    private void enter(Pacer.Phase phase, Pacer.Phase ofCompanions) {
        pacer.enter(phase);
        beside.enter(ofCompanions);
        threads.forEach(LockSupport::unpark);
    }

    private synchronized Tick.Driven take(Instant second, long now, long dropped, int connected) {
        Tick.Upkeep kept =
                !hasUpkeep ? null : new Tick.Upkeep(upkeep.takeOperations().get(0), mix.takeUpkeepRows());
        Tick.Driven tick = scoreboard.take(
                second, now, rateIsCeiling ? 0 : dropped + abandoned, connected, kept, mix.takeRowsWritten());
        abandoned = 0;
        secondsDone++;
        return tick;
    }

    private void join(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        for (Thread thread : threads) {
            Uninterruptibles.joinUninterruptibly(thread, Duration.ofNanos(deadline - System.nanoTime()));
        }
    }
}
