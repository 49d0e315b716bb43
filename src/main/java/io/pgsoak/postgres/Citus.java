package io.pgsoak.postgres;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.Node;
import io.pgsoak.model.SoakException;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** All SQL that is particular to Citus. Each node is reached with the target's own login and database. */
public final class Citus {
    /** The setting that limits what a query may gather from the nodes. */
    public static final String RESULT_SIZE_LIMIT = "citus.max_intermediate_result_size";

    private static final int MAX_NODES = 500;

    /** A node, and the way to it. */
    public record Member(Node node, Database database) {}

    private Citus() {}

    /** The nodes of a Citus cluster, the coordinator first; none if the target is one server. */
    public static List<Member> nodes(Database target) {
        List<Member> nodes = new ArrayList<>(target.ask(
                "set-up", "Cannot ask " + target.place() + " for its nodes and standbys", handle -> {
                    if (!Sql.isTrue(handle, "SELECT to_regclass('pg_catalog.pg_dist_node') IS NOT NULL")) {
                        return List.<Member>of();
                    }
                    if (Sql.isTrue(
                            handle, "SELECT EXISTS (SELECT FROM pg_catalog.pg_dist_local_group WHERE groupid != 0)")) {
                        throw SoakException.badInput(
                                target.place() + " is a Citus node, but not the coordinator.",
                                "Give the coordinator's URL. pgsoak finds the other nodes from there.");
                    }
                    return handle.select("""
                            SELECT nodename, nodeport, hasmetadata AND metadatasynced AND NOT shouldhaveshards FROM pg_catalog.pg_dist_node
                            WHERE groupid != 0 AND isactive AND noderole::text = 'primary' ORDER BY 1, 2
                            """)
                            .map((row, context) -> {
                                ConnectionString address = target.address()
                                        .at(new ConnectionString.Address(row.getString(1), row.getInt(2)));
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

    /** The way to each node; none if the target is one server. */
    public static List<Database> databases(Database target) {
        return nodes(target).stream().map(Member::database).toList();
    }

    /** The query routers; none if the target is one server. */
    public static List<Database> routers(Database target) {
        return nodes(target).stream()
                .filter(member -> member.node().role() == Node.Role.ROUTER)
                .map(Member::database)
                .toList();
    }

    /** Citus can change tables and functions in one transaction only in this mode. Other servers ignore it. */
    public static void allowSchemaChanges(Handle session) {
        session.execute("SET citus.multi_shard_modify_mode = sequential");
    }

    /** Tables whose columns have one type get their shards on the same nodes. */
    public static void distributeTable(Handle transaction, String schema, String table, String column) {
        call(
                transaction,
                "create_distributed_table(CAST(format('%I.%I', ?, ?) AS regclass), ?)",
                schema,
                table,
                column);
    }

    /** Gives every node a copy. */
    public static void replicateTable(Handle transaction, String schema, String table) {
        call(transaction, "create_reference_table(CAST(format('%I.%I', ?, ?) AS regclass))", schema, table);
    }

    /** Has a function run where a table's shard for its first argument is. */
    public static void delegateRoutine(Handle transaction, String schema, String routine, String table) {
        call(
                transaction,
                "create_distributed_function(CAST(CAST(format('%I.%I', ?, ?) AS regproc) AS regprocedure), '$1', colocate_with := format('%I.%I', ?, ?))",
                schema,
                routine,
                schema,
                table);
    }

    private static void call(Handle transaction, String function, Object... arguments) {
        Sql.text(transaction, "SELECT " + function + "::text", arguments);
    }
}
