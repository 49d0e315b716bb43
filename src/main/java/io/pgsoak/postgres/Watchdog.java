package io.pgsoak.postgres;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.os.Threads;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Frees connections whose packets are dropped. A timeout would also cut those that wait for a lock or build an index,
 * so the server is asked instead: a connection goes on waiting only while its backend is at work.
 *
 * <p>It counts its own rounds and reads no clock, so a pause of this process is not taken for the server's silence.
 */
final class Watchdog {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final int SILENT_ROUNDS = 10;
    private static final int MAX_ROUNDS_BETWEEN_QUESTIONS = 30;
    private static final int TIMEOUT_MILLIS = 10_000;

    /** After these, the server's own keep-alive probes have dropped the session. */
    private static final int MAX_ROUNDS_TO_TERMINATE = 120;

    private static final String AT_WORK = """
            SELECT pid FROM pg_catalog.pg_stat_activity
            WHERE usename = session_user AND coalesce(wait_event, '') NOT IN ('ClientRead', 'ClientWrite')""";

    /** A backend that is younger than our connection only has its process id. */
    private static final String TERMINATE = """
            SELECT pg_catalog.pg_terminate_backend(pid)
            FROM pg_catalog.pg_stat_activity JOIN unnest(?::integer[], ?::text[], ?::float8[]) lost (pid, name, age) USING (pid)
            WHERE usename = session_user AND application_name = left(name, 63) AND backend_start < now() - age * interval '1 s'""";

    private static final ThreadFactory THREADS = Threads.factory("watchdog-%d");

    private static final Watchdog INSTANCE = start();

    private static final class Session {
        final Database server;
        final WatchedSocket socket;
        final int pid;
        final String name;
        final long openedNanoTime = System.nanoTime();
        long call;
        int silentRounds;
        int askAtRound;
        int orphanRounds;

        Session(Database server, WatchedSocket socket, int pid, String name) {
            this.server = server;
            this.socket = socket;
            this.pid = pid;
            this.name = name;
        }
    }

    private final Set<Session> sessions = ConcurrentHashMap.newKeySet();
    private final Set<Database> beingAsked = ConcurrentHashMap.newKeySet();

    /** Connections that were given up. Their backends may not have heard of that, and hold locks that the next attempt needs. */
    private final Set<Session> orphans = ConcurrentHashMap.newKeySet();

    private final Set<Database> beingCleared = ConcurrentHashMap.newKeySet();
    private final ExecutorService questions = Executors.newCachedThreadPool(THREADS);

    /** Watches a connection until it is closed. Takes its backend's process id and its {@code application_name}. */
    static void watch(Database server, WatchedSocket socket, int pid, String name) {
        INSTANCE.sessions.add(new Session(server, socket, pid, name));
    }

    private static Watchdog start() {
        Watchdog watchdog = new Watchdog();
        THREADS.newThread(() -> {
                    while (true) {
                        Uninterruptibles.sleepUninterruptibly(ROUND);
                        watchdog.round();
                    }
                })
                .start();
        return watchdog;
    }

    private void round() {
        List<Session> closed =
                sessions.stream().filter(session -> session.socket.isClosed()).toList();
        closed.forEach(sessions::remove);
        closed.stream().filter(session -> session.socket.wasGivenUp()).forEach(orphans::add);
        orphans.removeIf(orphan -> orphan.orphanRounds++ > MAX_ROUNDS_TO_TERMINATE);
        orphans.stream().collect(Collectors.groupingBy(orphan -> orphan.server)).forEach((server, lost) -> {
            if (beingCleared.add(server)) {
                questions.execute(() -> terminate(server, lost));
            }
        });
        sessions.stream()
                .filter(Watchdog::isSilent)
                .collect(Collectors.groupingBy(session -> session.server))
                .forEach((server, silent) -> {
                    if (silent.stream().anyMatch(session -> session.silentRounds >= session.askAtRound)
                            && beingAsked.add(server)) {
                        Map<Session, Long> calls = new HashMap<>();
                        for (Session session : silent) {
                            session.askAtRound = session.silentRounds
                                    + Math.min(session.silentRounds / 2, MAX_ROUNDS_BETWEEN_QUESTIONS);
                            calls.put(session, session.call);
                        }
                        questions.execute(() -> free(server, calls));
                    }
                });
    }

    /** Counts this round. A socket's own timeout decides where it has one, but the kernel applies that to reads alone. */
    private static boolean isSilent(Session session) {
        long call = session.socket.call();
        if (call == 0 || call != session.call) {
            session.call = call;
            session.silentRounds = 0;
            session.askAtRound = 0;
            return false;
        }
        try {
            session.silentRounds = session.socket.hasInput() ? 0 : session.silentRounds + 1;
            int timeoutMillis = session.socket.getSoTimeout();
            if (timeoutMillis > 0 && (session.silentRounds - 1) * ROUND.toMillis() > timeoutMillis) {
                session.socket.cut();
            }
            return timeoutMillis == 0 && session.silentRounds >= SILENT_ROUNDS;
        } catch (IOException e) {
            LOG.debug("A watched connection has just been closed.", e);
            return false;
        }
    }

    private void free(Database server, Map<Session, Long> calls) {
        try {
            Set<Integer> atWork = atWork(server);
            // An answer may be on its way.
            Uninterruptibles.sleepUninterruptibly(ROUND);
            calls.forEach((session, call) -> {
                if (!atWork.contains(session.pid)) {
                    cut(session, call);
                }
            });
        } catch (SQLException e) {
            LOG.debug("The server turns us away, so it is alive, and may be at work on those statements.", e);
        } finally {
            beingAsked.remove(server);
        }
    }

    /** None, if the server cannot be reached. */
    private static Set<Integer> atWork(Database server) throws SQLException {
        Set<Integer> pids = new HashSet<>();
        try (Connection connection = connect(server);
                PreparedStatement query = connection.prepareStatement(AT_WORK);
                ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
                pids.add(rows.getInt(1));
            }
        } catch (SQLException e) {
            if (!SqlStates.of(e).startsWith("08")) {
                throw e;
            }
        }
        return pids;
    }

    private static void cut(Session session, long call) {
        try {
            if (session.socket.call() == call && !session.socket.hasInput()) {
                session.socket.cut();
            }
        } catch (IOException e) {
            LOG.debug("A silent connection has just been closed.", e);
        }
    }

    private void terminate(Database server, List<Session> cut) {
        try (Connection connection = connect(server);
                PreparedStatement terminate = connection.prepareStatement(TERMINATE)) {
            terminate.setObject(1, cut.stream().mapToInt(session -> session.pid).toArray());
            terminate.setObject(2, cut.stream().map(session -> session.name).toArray(String[]::new));
            terminate.setObject(
                    3,
                    cut.stream()
                            .mapToDouble(session -> (double) (System.nanoTime() - session.openedNanoTime) / 1e9)
                            .toArray());
            terminate.execute();
            cut.forEach(orphans::remove);
        } catch (SQLException e) {
            LOG.debug("Cannot end the backends of connections that were given up.", e);
            if (!SqlStates.isConnectionLoss(e)) {
                cut.forEach(orphans::remove);
            }
        } finally {
            beingCleared.remove(server);
        }
    }

    private static Connection connect(Database server) throws SQLException {
        Connection connection = server.connect("sampler");
        connection.setNetworkTimeout(Runnable::run, TIMEOUT_MILLIS);
        return connection;
    }
}
