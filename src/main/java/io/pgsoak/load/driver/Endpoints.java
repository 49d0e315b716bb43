package io.pgsoak.load.driver;

import io.pgsoak.config.ScaleConfig;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Citus;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Pooling;
import io.pgsoak.postgres.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where the clients of a run connect. They are dealt out in turn.
 *
 * @param readers for the transactions that only read; empty if those go with the rest
 */
public record Endpoints(List<Endpoint> writers, List<Endpoint> readers) {
    private static final Logger LOG = LoggerFactory.getLogger(Endpoints.class);
    private static final Duration MAX_CATCH_UP = Duration.ofMinutes(10);
    private static final int MAX_STANDBYS = 20;
    private static final Pattern PORT_AT_END = Pattern.compile(".*:([1-9][0-9]{0,4})");

    static Endpoints direct(Database target) {
        return new Endpoints(List.of(new Endpoint(target, Endpoint.Kind.TARGET, Pooling.NONE)), List.of());
    }

    /**
     * Tries each, once the data is there.
     *
     * @param routable whether the query routers of a cluster, if there are any, can serve the workload
     */
    public static Endpoints find(ScaleConfig scale, Database target, boolean routable) throws InterruptedException {
        List<Database> points = scale.entryPoints().stream().map(Database::new).toList();
        if (points.isEmpty() && routable) {
            points = Citus.routers(target);
        }
        List<Endpoint> writers = points.isEmpty()
                ? direct(target).writers
                : points.stream()
                        .map(point -> Endpoint.examine(point, Endpoint.Kind.ENTRY_POINT))
                        .toList();
        List<Endpoint> readers = new ArrayList<>();
        for (Database standby : scale.readsOnStandbys() ? standbys(scale, target) : List.<Database>of()) {
            Endpoint reader = Endpoint.examine(standby, Endpoint.Kind.STANDBY);
            awaitCatchUp(reader.database(), target);
            readers.add(reader);
        }
        if (scale.readsOnStandbys() && readers.isEmpty()) {
            throw SoakException.notNow(
                    "No standby streams from " + target.place() + ", as far as this user can see.",
                    "Grant the user pg_monitor, or list the standbys' URLs in target.standbys.");
        }
        Endpoints found = new Endpoints(writers, readers);
        found.all()
                .filter(endpoint -> endpoint.pooling() == Pooling.PLAIN)
                .forEach(endpoint -> LOG.warn(
                        "The pooler at {} cannot keep prepared statements, so the load does without. PgBouncer can from 1.21, with max_prepared_statements.",
                        endpoint.database().place()));
        return found;
    }

    /** Those that are listed, or else discovered. */
    public static List<Database> standbys(ScaleConfig scale, Database target) {
        return scale.discoversStandbys()
                ? target.ask(
                        "set-up",
                        "Cannot ask " + target.place() + " for its nodes and standbys",
                        handle -> discoverStandbys(handle, target))
                : scale.standbys().stream().map(Database::new).toList();
    }

    public Stream<Endpoint> all() {
        return Stream.concat(writers.stream(), readers.stream());
    }

    /** The same, with some text after the {@code application_name} of each connection. */
    public Endpoints tagged(String text) {
        UnaryOperator<List<Endpoint>> tag = some -> some.stream()
                .map(one -> new Endpoint(one.database().tagged(text), one.kind(), one.pooling()))
                .toList();
        return new Endpoints(tag.apply(writers), tag.apply(readers));
    }

    /** What follows the description of a load; nothing if all of it goes straight to the target. */
    public String describe() {
        String noun = writers.stream().allMatch(Endpoint::isShared) ? "pooler" : "entry point";
        return (writers.get(0).kind() == Endpoint.Kind.TARGET ? "" : ", through " + Format.count(writers.size(), noun))
                + (readers.isEmpty() ? "" : ", reading on " + Format.count(readers.size(), "standby"))
                + (all().anyMatch(one -> one.pooling() == Pooling.PLAIN) ? ", without prepared statements" : "");
    }

    /**
     * The physical standbys that stream from the target now. A primary does not know their ports, so each is taken to have the
     * one at the end of its {@code application_name}, or else the primary's.
     */
    private static List<Database> discoverStandbys(Handle primary, Database target) {
        List<ConnectionString> found = primary.select("""
                SELECT DISTINCT coalesce(host(client_addr), 'localhost'), application_name, current_setting('port')::int
                FROM pg_stat_replication
                WHERE state IN ('streaming', 'catchup') AND pid NOT IN (
                    SELECT active_pid FROM pg_replication_slots WHERE slot_type = 'logical' AND active_pid IS NOT NULL)
                    AND application_name NOT IN ('pg_basebackup', 'pg_receivewal')
                ORDER BY 1, 2 LIMIT ?
                """, MAX_STANDBYS)
                .map((row, context) -> {
                    Matcher named = PORT_AT_END.matcher(row.getString(2));
                    int port = named.matches() ? Integer.parseInt(named.group(1)) : row.getInt(3);
                    return target.address().at(new ConnectionString.Address(row.getString(1), port));
                })
                .list();
        return found.stream().distinct().map(Database::new).toList();
    }

    /** A standby that has yet to replay the loading of the data would fail every read. */
    private static void awaitCatchUp(Database standby, Database target) throws InterruptedException {
        try (Handle primary = target.jdbi("set-up").open();
                Handle behind = standby.jdbi("set-up").open()) {
            if (!Sql.isTrue(behind, "SELECT pg_is_in_recovery()")) {
                throw SoakException.badInput(standby.place() + " is not a standby.", "Correct target.standbys.");
            }
            String position = Sql.text(primary, "SELECT pg_current_wal_flush_lsn()::text");
            for (int waited = 0;
                    !Sql.isTrue(behind, "SELECT pg_last_wal_replay_lsn() >= CAST(? AS pg_lsn)", position);
                    waited++) {
                if (waited == MAX_CATCH_UP.toSeconds()) {
                    throw SoakException.notNow(
                            "The standby " + standby.place() + " has not caught up in " + Format.duration(MAX_CATCH_UP)
                                    + ".",
                            "Check that it streams from the target, and that its replay is not paused.");
                }
                if (waited == 1) {
                    LOG.info("Waiting for the standby {} to catch up.", standby.place());
                }
                Thread.sleep(1000);
            }
        } catch (JdbiException e) {
            throw Failures.explain("Cannot tell how far the standby " + standby.place() + " has come", e);
        }
    }
}
