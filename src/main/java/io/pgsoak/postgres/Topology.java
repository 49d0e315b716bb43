package io.pgsoak.postgres;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.Node;
import io.pgsoak.model.SoakException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;

/** The other servers that a target knows of. Each is reached with the target's own login and database. */
public final class Topology {
    private static final int MAX_NODES = 500;
    private static final int MAX_STANDBYS = 20;
    private static final Pattern PORT_AT_END = Pattern.compile(".*:([1-9][0-9]{0,4})");

    /** A node, and the way to it. */
    public record Member(Node node, Database database) {}

    private Topology() {}

    /** The nodes of a Citus cluster, the coordinator first; none if the target is one server. */
    public static List<Member> nodes(Database target) {
        List<Member> nodes = new ArrayList<>(ask(target, handle -> {
            if (!is(handle, "to_regclass('pg_catalog.pg_dist_node') IS NOT NULL")) {
                return List.<Member>of();
            }
            if (is(handle, "EXISTS (SELECT FROM pg_catalog.pg_dist_local_group WHERE groupid != 0)")) {
                throw SoakException.badInput(
                        target.place() + " is a Citus node, but not the coordinator.",
                        "Give the coordinator's URL. pgsoak finds the other nodes from there.");
            }
            return handle.select("""
                            SELECT nodename, nodeport, hasmetadata AND metadatasynced AND NOT shouldhaveshards FROM pg_catalog.pg_dist_node
                            WHERE groupid != 0 AND isactive AND noderole::text = 'primary' ORDER BY 1, 2
                            """)
                    .map((row, context) -> {
                        ConnectionString address = at(target, row.getString(1), row.getInt(2));
                        Node.Role role = row.getBoolean(3) ? Node.Role.ROUTER : Node.Role.WORKER;
                        return new Member(new Node(address.hosts(), role), new Database(address));
                    })
                    .list();
        }));
        if (nodes.size() > MAX_NODES) {
            throw SoakException.unable(
                    "The cluster has " + Format.count(nodes.size(), "node") + ".",
                    "pgsoak watches at most " + MAX_NODES + ".");
        }
        if (!nodes.isEmpty()) {
            nodes.add(0, new Member(new Node(target.address().hosts(), Node.Role.COORDINATOR), target));
        }
        return nodes;
    }

    /**
     * The physical standbys that stream from it now. A primary does not know their ports, so each is taken to have the one at
     * the end of its {@code application_name}, or else the primary's.
     */
    public static List<Database> standbys(Database target) {
        return ask(
                target,
                handle -> handle
                        .select("""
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
                            return at(target, row.getString(1), port);
                        })
                        .list()
                        .stream()
                        .distinct()
                        .map(Database::new)
                        .toList());
    }

    private static ConnectionString at(Database target, String host, int port) {
        return target.address().at(new ConnectionString.Address(host, port));
    }

    private static boolean is(Handle handle, String condition) {
        return handle.select("SELECT " + condition).mapTo(boolean.class).one();
    }

    private static <T> T ask(Database target, Function<Handle, T> question) {
        try (Handle handle = target.jdbi("set-up").open()) {
            return question.apply(handle);
        } catch (JdbiException e) {
            throw Failures.explain("Cannot ask " + target.place() + " for its nodes and standbys", e);
        }
    }
}
