package io.pgsoak.load.driver;

import io.pgsoak.load.workload.DueTimes;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.postgres.Backoff;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.SqlStates;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One client: a connection that runs transactions until told to stop. No error ends it. */
final class Worker implements ClientThreads.Client {
    /** A transaction that has met this many conflicts counts as failed. */
    private static final int MAX_ATTEMPTS = 100;

    private static final long IDLE_NANOS = Duration.ofMillis(20).toNanos();
    private static final long HOLD_NANOS = Duration.ofMillis(100).toNanos();

    /** One that has given its thread up asks for another this early, so that it is on time. */
    private static final long LEAD_NANOS = Duration.ofMillis(30).toNanos();

    private static final long NEVER = Long.MAX_VALUE / 2;
    private static final long AT_ONCE = Long.MIN_VALUE;

    /**
     * What workers of one kind share.
     *
     * @param scheduled whether they keep to the rate
     * @param thinks whether their terminals wait between transactions
     * @param sharesThreads whether one that has long to wait gives its thread up meanwhile
     * @param lifetime of a connection; zero for one transaction, null for no limit
     */
    record Group(
            LoadClock loadClock,
            RateLimitedErrorLog errorLog,
            String purpose,
            TransactionRecorder recorder,
            boolean scheduled,
            boolean thinks,
            boolean sharesThreads,
            TransactionLimit transactionLimit,
            @Nullable Duration lifetime) {}

    /** A transaction that has been taken from the schedule, and is not due for a while. */
    private record Claim(long due, LoadClock.Phase phase) {}

    private final Group group;
    private final LoadClock loadClock;
    private final Terminal terminal;
    private final @Nullable DueTimes dueTimes;
    private final long startNanos;
    private final ClientConnection clientConnection;
    private final @Nullable ClientConnection standby;
    private final Backoff backoff = new Backoff();
    private long retireNanos;
    private boolean finished;
    private @Nullable Claim claim;
    private LoadClock.@Nullable Phase restedIn;

    /**
     * Takes its turn in the ramp-up, which a terminal with a timetable sees to itself.
     *
     * @param toRead where the transactions that only read go, if not with the rest
     */
    Worker(
            Group group,
            ConnectionSource source,
            @Nullable ConnectionSource toRead,
            Terminal terminal,
            long startNanos) {
        this.group = group;
        this.loadClock = group.loadClock;
        this.terminal = terminal;
        this.dueTimes = terminal.dueTimes().orElse(null);
        this.startNanos = dueTimes == null ? startNanos : 0;
        this.clientConnection = new ClientConnection(source, group.purpose, terminal, group.recorder, group.errorLog);
        // A standby that is away is no outage of the target, so this link is counted apart.
        this.standby = toRead == null
                ? null
                : terminal.reader()
                        .map(reader -> new ClientConnection(
                                toRead, group.purpose, reader, new TransactionRecorder(List.of()), group.errorLog))
                        .orElse(null);
        // The first lives are cut short by chance, so that the clients do not all reconnect at once.
        retireNanos = retirement(0, ThreadLocalRandom.current().nextDouble());
    }

    List<ClientConnection> links() {
        return standby == null ? List.of(clientConnection) : List.of(clientConnection, standby);
    }

    boolean hasDueTimes() {
        return dueTimes != null;
    }

    @Override
    public long work() {
        for (LoadClock.Phase phase = loadClock.phase();
                phase.state() != LoadClock.State.ENDED;
                phase = loadClock.phase()) {
            long until = step(phase);
            if (isFar(until)) {
                return Math.max(0, until - loadClock.nanos() - LEAD_NANOS);
            }
            if (until != AT_ONCE) {
                loadClock.waitUntil(until, phase);
            }
        }
        links().forEach(ClientConnection::close);
        return ENDED;
    }

    /** Does what there is to do, and returns until when there is nothing more. */
    private long step(LoadClock.Phase phase) {
        if (claim != null) {
            return redeem(claim);
        }
        if (phase.state() == LoadClock.State.PAUSED) {
            links().forEach(ClientConnection::rest);
            return NEVER;
        }
        if (phase.state() == LoadClock.State.HELD) {
            if (restedIn == null || !loadClock.isIn(restedIn)) {
                restedIn = phase;
                loadClock.resting().release();
            }
            return NEVER;
        }
        if (startNanos > 0 && loadClock.nanos() < startNanos) {
            return startNanos;
        }
        if (loadClock.isUnwatched()) {
            // Which also leaves the CPU to a ticker that was starved of it.
            loadClock.waitUntil(loadClock.nanos() + HOLD_NANOS, phase);
        } else if (group.transactionLimit.claim()) {
            finished = false;
            takeTurn(phase);
        } else {
            loadClock.waitUntil(loadClock.nanos() + IDLE_NANOS, phase);
        }
        return AT_ONCE;
    }

    private boolean isFar(long nanos) {
        return group.sharesThreads && nanos != AT_ONCE && nanos - loadClock.nanos() > 2 * LEAD_NANOS;
    }

    private void takeTurn(LoadClock.Phase phase) {
        // A connection for one transaction is opened when that is due, and counts in its latency.
        if (!Duration.ZERO.equals(group.lifetime) && !connect(phase)) {
            group.transactionLimit.settle(false);
            return;
        }
        RateSchedule schedule = group.scheduled ? phase.schedule() : null;
        if (dueTimes != null) {
            follow(dueTimes, schedule, phase);
        } else {
            long due = schedule == null ? Math.max(0, loadClock.nanos()) : schedule.claim();
            if (schedule != null && isFar(due)) {
                claim = new Claim(due, phase);
                return;
            }
            runAt(due, phase);
        }
        endTurn();
    }

    private long redeem(Claim taken) {
        if (loadClock.isIn(taken.phase)) {
            if (isFar(taken.due)) {
                return taken.due;
            }
            if (taken.due <= loadClock.nanos()) {
                loadClock.wokeFor(taken.due);
            }
            runAt(taken.due, taken.phase);
        }
        claim = null;
        endTurn();
        return AT_ONCE;
    }

    private void endTurn() {
        if (group.lifetime != null && loadClock.nanos() >= retireNanos) {
            links().forEach(ClientConnection::close);
        }
        group.transactionLimit.settle(finished);
    }

    private void follow(DueTimes times, @Nullable RateSchedule ceiling, LoadClock.Phase phase) {
        long now = Math.max(0, loadClock.nanos());
        long due = times.claim(now, loadClock.runningSince(now));
        if (due == DueTimes.NOTHING) {
            loadClock.waitUntil(now + IDLE_NANOS, phase);
            return;
        }
        boolean tried = false;
        try {
            // A place under the ceiling is taken only once the transaction is due, so that none overtakes an earlier
            // one.
            tried = loadClock.waitUntilDue(due, phase) && runAt(ceiling == null ? due : ceiling.claimFrom(due), phase);
        } finally {
            times.release(loadClock.nanos(), tried);
        }
    }

    /** Returns false if the phase ended first. */
    private boolean runAt(long due, LoadClock.Phase phase) {
        boolean ready = (group.scheduled ? loadClock.waitUntilDue(due, phase) : loadClock.waitUntil(due, phase))
                && connect(phase);
        if (ready) {
            transact(due, phase);
        }
        return ready;
    }

    private boolean connect(LoadClock.Phase phase) {
        if (clientConnection.isOpen()) {
            return true;
        }
        boolean connected = clientConnection.openWhile(() -> loadClock.isIn(phase));
        retireNanos = retirement(loadClock.nanos(), 1);
        return connected;
    }

    private long retirement(long from, double share) {
        Duration lifetime = group.lifetime;
        return lifetime == null ? NEVER : from + (long) (share * (double) lifetime.toNanos());
    }

    private void transact(long due, LoadClock.Phase phase) {
        int type = 0;
        long sent = NEVER;
        ClientConnection used = clientConnection;
        try {
            type = terminal.next();
            if (type == Terminal.NOTHING) {
                loadClock.waitUntil(loadClock.nanos() + IDLE_NANOS, phase);
                return;
            }
            if (standby != null && terminal.onlyReads()) {
                used = standby;
                if (!used.isOpen()) {
                    used.open();
                }
            }
            sent = loadClock.nanos();
            Terminal.Outcome outcome = execute(used, type);
            long now = loadClock.nanos();
            long awake = loadClock.awakeSince(now);
            group.recorder.finished(type, outcome, Math.max(due, awake), Math.max(sent, awake), now);
            finished = true;
            backoff.reset();
        } catch (SQLException | RuntimeException e) {
            // A session that idled out ran nothing, so its transaction is owed, not failed.
            if (SqlStates.of(e).equals(SqlStates.IDLE_SESSION_TIMEOUT)) {
                used.close();
                if (connect(phase)) {
                    transact(due, phase);
                }
            } else {
                failed(used, type, due, sent, e, phase);
            }
        }
    }

    private void failed(ClientConnection used, int type, long due, long sent, Exception error, LoadClock.Phase phase) {
        long now = loadClock.nanos();
        boolean broken = used.isBrokenBy(error);

        // If the connection went after the statement was sent, the server may have committed it.
        group.recorder.failed(
                type,
                broken && sent != NEVER && used.equals(clientConnection),
                Failures.quote(error),
                Math.max(due, loadClock.awakeSince(now)),
                now);
        // A server that has turned read-only may have a successor among the URL's other hosts.
        boolean lost = broken || SqlStates.of(error).equals(SqlStates.READ_ONLY);
        if (lost) {
            used.lose();
        }
        if (loadClock.isIn(phase)) {
            group.errorLog.add(broken ? "A client lost its connection" : "A transaction failed", error);
        }
        // Flat out, an error that is sure to come again would flood the server's log. Where transactions have due
        // times, those bound the errors, and a pause would make the next ones late through no fault of the server.
        boolean paced = group.thinks || (group.scheduled && phase.schedule() != null);
        if (lost || !paced) {
            loadClock.waitUntil(now + backoff.next().toNanos(), phase);
        }
    }

    private Terminal.Outcome execute(ClientConnection used, int type) throws SQLException {
        for (int attempt = 1; ; attempt++) {
            try {
                return used.execute();
            } catch (SQLException e) {
                if (attempt == MAX_ATTEMPTS || !SqlStates.isConflict(e)) {
                    throw e;
                }
                group.recorder.retried(type);
            }
        }
    }
}
