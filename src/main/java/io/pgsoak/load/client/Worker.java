package io.pgsoak.load.client;

import io.pgsoak.load.Terminal;
import io.pgsoak.load.Timetable;
import io.pgsoak.load.pace.Pacer;
import io.pgsoak.load.pace.Quota;
import io.pgsoak.load.pace.Schedule;
import io.pgsoak.pg.Backoff;
import io.pgsoak.pg.Failures;
import io.pgsoak.pg.SqlStates;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One client: a thread and a connection that run transactions until told to stop. No error ends it. */
public final class Worker implements Runnable {
    /** A transaction that has met this many conflicts counts as failed. */
    private static final int MOST_ATTEMPTS = 100;

    private static final long IDLE_NANOS = Duration.ofMillis(20).toNanos();
    private static final long HOLD_NANOS = Duration.ofMillis(100).toNanos();
    private static final long NEVER = Long.MAX_VALUE / 2;

    /**
     * What workers of one kind share.
     *
     * @param scheduled whether they keep to the rate
     * @param thinks whether their terminals wait between transactions
     * @param lifetime of a connection; zero for one transaction, null for no limit
     */
    public record Crew(
            Pacer pacer,
            Complaints complaints,
            String purpose,
            Scoreboard scoreboard,
            boolean scheduled,
            boolean thinks,
            Quota quota,
            @Nullable Duration lifetime) {}

    private final Crew crew;
    private final Pacer pacer;
    private final Terminal terminal;
    private final @Nullable Timetable timetable;
    private final long startNanos;
    private final Link link;
    private final @Nullable Link standby;
    private final Backoff backoff = new Backoff();
    private long retireNanos;
    private boolean finished;

    /**
     * Takes its turn in the ramp-up, which a terminal with a timetable sees to itself.
     *
     * @param toRead where the transactions that only read go, if not with the rest
     */
    public Worker(Crew crew, Gate gate, @Nullable Gate toRead, Terminal terminal, long startNanos) {
        this.crew = crew;
        this.pacer = crew.pacer;
        this.terminal = terminal;
        this.timetable = terminal.timetable().orElse(null);
        this.startNanos = timetable == null ? startNanos : 0;
        this.link = new Link(gate, crew.purpose, terminal, crew.scoreboard, crew.complaints);
        // A standby that is away is no outage of the target, so this link is counted apart.
        this.standby = toRead == null
                ? null
                : terminal.reader()
                        .map(reader ->
                                new Link(toRead, crew.purpose, reader, new Scoreboard(List.of()), crew.complaints))
                        .orElse(null);
        // The first lives are cut short by chance, so that the clients do not all reconnect at once.
        retireNanos = retirement(0, ThreadLocalRandom.current().nextDouble());
    }

    public List<Link> links() {
        return standby == null ? List.of(link) : List.of(link, standby);
    }

    public boolean hasTimetable() {
        return timetable != null;
    }

    @Override
    public void run() {

        for (Pacer.Phase phase = pacer.phase(); phase.state() != Pacer.State.ENDED; phase = pacer.phase()) {
            if (phase.state() == Pacer.State.PAUSED) {
                links().forEach(Link::rest);
                pacer.waitUntil(NEVER, phase);
            } else if (startNanos > 0 && pacer.nanos() < startNanos) {
                pacer.waitUntil(startNanos, phase);
            } else if (pacer.isUnwatched()) {
                // Which also leaves the CPU to a ticker that was starved of it.
                pacer.waitUntil(pacer.nanos() + HOLD_NANOS, phase);
            } else if (crew.quota.claim()) {
                finished = false;
                takeTurn(phase);
                crew.quota.settle(finished);
            } else {
                pacer.waitUntil(pacer.nanos() + IDLE_NANOS, phase);
            }
        }
        links().forEach(Link::close);
    }

    private void takeTurn(Pacer.Phase phase) {
        // A connection for one transaction is opened when that is due, and counts in its latency.
        if (!Duration.ZERO.equals(crew.lifetime) && !connect(phase)) {
            return;
        }
        Schedule schedule = crew.scheduled ? phase.schedule() : null;
        if (timetable != null) {
            follow(timetable, schedule, phase);
        } else {
            runAt(schedule == null ? Math.max(0, pacer.nanos()) : schedule.claim(), phase);
        }
        if (crew.lifetime != null && pacer.nanos() >= retireNanos) {
            links().forEach(Link::close);
        }
    }

    private void follow(Timetable times, @Nullable Schedule ceiling, Pacer.Phase phase) {
        long now = Math.max(0, pacer.nanos());
        long due = times.claim(now, pacer.runningSince(now));
        if (due == Timetable.NOTHING) {
            pacer.waitUntil(now + IDLE_NANOS, phase);
            return;
        }
        boolean tried = false;
        try {
            // A place under the ceiling is taken only once the transaction is due, so that none overtakes an earlier
            // one.
            tried = pacer.waitUntilDue(due, phase) && runAt(ceiling == null ? due : ceiling.claimFrom(due), phase);
        } finally {
            times.release(pacer.nanos(), tried);
        }
    }

    /** Returns false if the phase ended first. */
    private boolean runAt(long due, Pacer.Phase phase) {
        boolean ready =
                (crew.scheduled ? pacer.waitUntilDue(due, phase) : pacer.waitUntil(due, phase)) && connect(phase);
        if (ready) {
            transact(due, phase);
        }
        return ready;
    }

    private boolean connect(Pacer.Phase phase) {
        if (link.isOpen()) {
            return true;
        }
        boolean connected = link.openWhile(() -> pacer.isIn(phase));
        retireNanos = retirement(pacer.nanos(), 1);
        return connected;
    }

    private long retirement(long from, double share) {
        Duration lifetime = crew.lifetime;
        return lifetime == null ? NEVER : from + (long) (share * (double) lifetime.toNanos());
    }

    private void transact(long due, Pacer.Phase phase) {
        int type = 0;
        long sent = NEVER;
        Link used = link;
        try {
            type = terminal.next();
            if (type == Terminal.NOTHING) {
                pacer.waitUntil(pacer.nanos() + IDLE_NANOS, phase);
                return;
            }
            if (standby != null && terminal.onlyReads()) {
                used = standby;
                if (!used.isOpen()) {
                    used.open();
                }
            }
            sent = pacer.nanos();
            Terminal.Outcome outcome = execute(used, type);
            long now = pacer.nanos();
            long awake = pacer.awakeSince(now);
            crew.scoreboard.finished(type, outcome, Math.max(due, awake), Math.max(sent, awake), now);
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

    private void failed(Link used, int type, long due, long sent, Exception error, Pacer.Phase phase) {
        long now = pacer.nanos();
        boolean broken = used.isBrokenBy(error);

        // If the connection went after the statement was sent, the server may have committed it.
        crew.scoreboard.failed(
                type,
                broken && sent != NEVER && used.equals(link),
                Failures.quote(error),
                Math.max(due, pacer.awakeSince(now)),
                now);
        // A server that has turned read-only may have a successor among the URL's other hosts.
        boolean lost = broken || SqlStates.of(error).equals(SqlStates.READ_ONLY);
        if (lost) {
            used.lose();
        }
        if (pacer.isIn(phase)) {
            crew.complaints.add(broken ? "A client lost its connection" : "A transaction failed", error);
        }
        // Flat out, an error that is sure to come again would flood the server's log. Where transactions have due
        // times, those bound the errors, and a pause would make the next ones late through no fault of the server.
        boolean paced = crew.thinks || (crew.scheduled && phase.schedule() != null);
        if (lost || !paced) {
            pacer.waitUntil(now + backoff.next().toNanos(), phase);
        }
    }

    private Terminal.Outcome execute(Link used, int type) throws SQLException {
        for (int attempt = 1; ; attempt++) {
            try {
                return used.execute();
            } catch (SQLException e) {
                if (attempt == MOST_ATTEMPTS || !SqlStates.isConflict(e)) {
                    throw e;
                }
                crew.scoreboard.retried(type);
            }
        }
    }
}
