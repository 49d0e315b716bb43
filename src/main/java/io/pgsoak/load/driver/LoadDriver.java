package io.pgsoak.load.driver;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.load.workload.CommitLedger;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.Share;
import io.pgsoak.load.workload.Stage;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Tick;
import io.pgsoak.postgres.Cancels;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drives a mix on a number of connections, flat out or at a fixed rate. It is started once. */
public final class LoadDriver implements TickSource {
    private static final Logger LOG = LoggerFactory.getLogger(LoadDriver.class);
    private static final int SLOW_TO_CONNECT = 200;
    private static final Duration DRAIN = Duration.ofSeconds(10);
    private static final Duration AFTER_ABORT = Duration.ofSeconds(1);
    private static final Duration BEFORE_PAUSE = Duration.ofMillis(500);

    private final Mix mix;
    private final int clients;
    private final TransactionRecorder recorder;
    private final TransactionRecorder upkeep = new TransactionRecorder(List.of("upkeep"));
    private final TransactionLimit transactionLimit = new TransactionLimit();
    private final LoadClock loadClock;
    private final List<ConnectionSource> sources;
    private final Share share;

    private final RateController rateController;

    private final boolean hasUpkeep;
    private final boolean rateIsCeiling;
    private final List<Worker> workers = new ArrayList<>();
    private final ClientThreads threads;

    /** Drives all of a load straight at the target. */
    public LoadDriver(Database database, Mix mix, LoadConfig config, long seed) {
        this(Endpoints.direct(database), mix, config, seed, Share.WHOLE);
    }

    /** Takes the mix of that share, and the settings and rates of the whole load. */
    public LoadDriver(Endpoints endpoints, Mix mix, LoadConfig config, long seed, Share share) {
        this.mix = mix;
        this.share = share;
        clients = share.part(config.clients());

        threads = new ClientThreads(
                clients,
                endpoints.all().anyMatch(endpoint -> endpoint.database().isOverSocket()));

        recorder = new TransactionRecorder(mix.types());
        rateController =
                new RateController(config.rate(), share, (double) clients / config.clients(), threads::wakeAll);
        loadClock = rateController.clients();
        RateLimitedErrorLog errorLog = new RateLimitedErrorLog();
        Duration lifetime = config.connectionLifetime();
        Function<Endpoint, ConnectionSource> sourceAt = endpoint ->
                new ConnectionSource(endpoint, mix.ledger(), errorLog, !Duration.ZERO.equals(lifetime), clients);
        sources = endpoints.writers().stream().map(sourceAt).toList();
        List<ConnectionSource> readers =
                endpoints.readers().stream().map(sourceAt).toList();
        LoadConfig.Terminals terminals = config.terminals();
        boolean thinks = terminals != null && terminals.think();
        Worker.Group group = new Worker.Group(
                loadClock, errorLog, "load", recorder, true, thinks, threads.areShared(), transactionLimit, lifetime);
        SplittableRandom random = new SplittableRandom(seed);
        for (int client = 0; client < clients; client++) {
            int place = share.before(config.clients()) + client;
            workers.add(new Worker(
                    group,
                    sources.get(place % sources.size()),
                    readers.isEmpty() ? null : readers.get(place % readers.size()),
                    mix.terminal(client, random.split()),
                    config.rampUp().toNanos() / clients * client));
        }
        rateIsCeiling = workers.stream().anyMatch(Worker::hasDueTimes);
        Worker.Group upkeepWorkers = new Worker.Group(
                loadClock,
                errorLog,
                "upkeep",
                upkeep,
                false,
                false,
                false,
                new TransactionLimit(),
                Duration.ZERO.equals(lifetime) ? null : lifetime);
        List<Terminal> keeping = mix.upkeep();
        hasUpkeep = !keeping.isEmpty();
        keeping.forEach(terminal -> workers.add(new Worker(upkeepWorkers, nextSource(), null, terminal, 0)));
        Worker.Group background = new Worker.Group(
                rateController.background(),
                errorLog,
                "load",
                recorder,
                true,
                false,
                false,
                transactionLimit,
                lifetime);
        mix.background(random)
                .forEach(terminal -> workers.add(new Worker(background, nextSource(), null, terminal, 0)));
    }

    private ConnectionSource nextSource() {
        return sources.get((share.number() + workers.size()) % sources.size());
    }

    public List<Stage> stages() {
        return mix.stages();
    }

    /** Goes on to one of the stages. What is still owed in the last is dropped. It may be called before the start. */
    public synchronized void enter(int index) {

        mix.enter(index);
        long now = now();
        rateController.enter(stages().get(index), now);
        recorder.forgetSilence(now);
    }

    /** Whether the present stage has done its work. */
    public boolean isThrough() {
        return mix.isThrough();
    }

    /** Before the start: has the rate go by the second of load, of which some may be done, until an operator sets it. */
    public synchronized void follow(LongToDoubleFunction scheduled, long done) {
        rateController.follow(scheduled, done);
    }

    public WakeUpDelay wakeUpDelay() {
        return loadClock.wakeUpDelay();
    }

    public CommitLedger ledger() {
        return mix.ledger();
    }

    /** Opens every connection, so that the first second is a full one and a server with too few is noticed at once. */
    @Override
    public void connect() {
        if (clients > SLOW_TO_CONNECT) {
            LOG.info("Connecting {}.", Format.count(clients, "client"));
        }
        for (int client = 0; client < workers.size(); client++) {
            try {
                for (ClientConnection clientConnection : workers.get(client).links()) {
                    clientConnection.open();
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
        transactionLimit.limitTo(transactions);
    }

    @Override
    public boolean isDone() {
        return transactionLimit.isMet();
    }

    @Override
    public void start(long atNanoTime) {
        // The first clients must not keep the CPU from the starting of the last.
        rateController.beginAt(System.nanoTime() + Duration.ofDays(1).toNanos());
        threads.start(workers);
        rateController.beginAt(atNanoTime);
        threads.wakeAll();
    }

    /** What is still owed at the old rate is dropped. */
    @Override
    public synchronized void apply(LoadControlState controlState) {
        LoadClock.State before = rateController.state();
        long now = now();
        if (!rateController.apply(controlState, now)) {
            return;
        }
        if (controlState.isPaused()) {
            // So that the transactions under way count in the last tick before the pause.
            while (recorder.connected() > 0
                    && threads.count() > 0
                    && loadClock.nanos() - now < BEFORE_PAUSE.toNanos()) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
            }
        } else if (before == LoadClock.State.PAUSED) {
            recorder.forgetSilence(now);
            recorder.forgetCutOff();
        }
    }

    /** Has the clients finish their transactions, and wait with their connections open. Returns false if they take too long. It is for a mix without stages. */
    public boolean hold() throws InterruptedException {
        synchronized (this) {
            rateController.hold(now());
        }
        return loadClock.resting().tryAcquire(threads.count(), DRAIN.toNanos(), TimeUnit.NANOSECONDS);
    }

    public synchronized void release() {
        rateController.release(now());
    }

    @Override
    public Tick.Driven tick(Instant second) {
        long now = loadClock.nanos();
        return take(
                second,
                now,
                rateController
                        .schedules()
                        .mapToLong(schedule -> schedule.trim(now))
                        .sum(),
                recorder.connected());
    }

    /** Stops the load. The transactions under way are waited for, and count in this last tick. */
    @Override
    public Tick.Driven lastTick(Instant second) {
        long now = loadClock.nanos();
        int connected = recorder.connected();
        List<RateSchedule> owed = rateController.schedules().toList();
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
                                        sources.stream().allMatch(ConnectionSource::isSynchronous)
                                                ? "synchronous"
                                                : "asynchronous",
                                        "The server has lost " + mix.describe(loss) + " that it had acknowledged.",
                                        Map.of("commits", (double) loss.commits()))),
                        unchecked)
                .toList();
    }

    @Override
    public void heartbeat() {
        rateController.heartbeat();
    }

    /** Forgets what fell due while this process was not running: the server is not to blame for it. */
    @Override
    public synchronized void dropBacklog() {
        rateController.dropBacklog(now());
        recorder.forgetSilence(loadClock.nanos());
    }

    @Override
    public synchronized void close() {
        if (rateController.state() == LoadClock.State.ENDED) {
            return;
        }
        rateController.end();
        if (threads.count() == 0) {
            workers.forEach(worker -> worker.links().forEach(ClientConnection::close));
        }
        long stuck = threads.awaitEnd(DRAIN);
        if (stuck > 0) {
            LOG.warn(
                    "Giving up on {} that the server has not answered {} after the end of the load.",
                    Format.count(stuck, "client"),
                    Format.duration(DRAIN));
            Cancels.all(workers.stream()
                    .flatMap(worker -> worker.links().stream())
                    .flatMap(link -> link.current().stream())
                    .toList());
            threads.awaitEnd(AFTER_ABORT);
        }
        workers.forEach(worker -> worker.links().forEach(ClientConnection::abort));
        threads.awaitEnd(AFTER_ABORT);
    }

    private long now() {
        return threads.count() == 0 ? 0 : loadClock.nanos();
    }

    private synchronized Tick.Driven take(Instant second, long now, long dropped, int connected) {
        Tick.Upkeep kept =
                !hasUpkeep ? null : new Tick.Upkeep(upkeep.takeOperations().get(0), mix.takeUpkeepRows());
        long abandoned = rateController.endSecond();
        return recorder.take(
                second, now, rateIsCeiling ? 0 : dropped + abandoned, connected, kept, mix.takeRowsWritten());
    }
}
