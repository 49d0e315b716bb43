package io.pgsoak.load.workload;

import io.pgsoak.model.Node;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Topology;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * How a workload's data is spread over a Citus cluster, and all else that loading has to know about Citus.
 *
 * @param inCluster whether the target is one, even if no table is distributed
 * @param columns the column by which each table is distributed
 * @param references the tables of which every node has a copy
 * @param delegated the functions that run where the shard for their first argument is
 * @param routable whether a query router can serve all of the load; only the coordinator can change tables
 */
public record Distribution(
        boolean inCluster,
        Map<String, String> columns,
        List<String> references,
        List<String> delegated,
        boolean routable) {
    /** All stays on the server that it is loaded into. */
    public static final Distribution NONE = new Distribution(false, Map.of(), List.of(), List.of(), false);

    public static Distribution of(
            Map<String, String> columns, List<String> references, List<String> delegated, boolean routable) {
        return new Distribution(true, columns, references, delegated, routable);
    }

    /** The workload in the form that suits a target, which may be a cluster. */
    public static Workload adapt(Workload workload, Database target) {
        return Topology.nodes(target).isEmpty() ? workload : workload.distributed();
    }

    /** The query routers; none if the target is no cluster. */
    public static List<Database> routers(Database target) {
        return Topology.nodes(target).stream()
                .filter(member -> member.node().role() == Node.Role.ROUTER)
                .map(Topology.Member::database)
                .toList();
    }

    /** Citus can change tables and functions in one transaction only in this mode. Other servers ignore it. */
    public static void allowSchemaChanges(Handle session) {
        session.execute("SET citus.multi_shard_modify_mode = sequential");
    }

    /** What follows the size of the data in its label. */
    public String describe() {
        return columns.isEmpty() ? "" : ", distributed";
    }

    /** While they are still empty. Those whose columns have one type get their shards on the same nodes. */
    public void spreadTables(Handle transaction, String schema) {
        if (columns.isEmpty()) {
            return;
        }
        new TreeMap<>(columns)
                .forEach((table, column) -> call(
                        transaction,
                        "create_distributed_table(CAST(format('%I.%I', ?, ?) AS regclass), ?)",
                        schema,
                        table,
                        column));
        Stream.concat(references.stream(), Stream.of(DatasetMetadata.TABLE))
                .forEach(table -> call(
                        transaction, "create_reference_table(CAST(format('%I.%I', ?, ?) AS regclass))", schema, table));
    }

    public void delegateRoutines(Handle transaction, String schema) {
        for (String routine : delegated) {
            call(
                    transaction,
                    "create_distributed_function(CAST(CAST(format('%I.%I', ?, ?) AS regproc) AS regprocedure), '$1', colocate_with := format('%I.%I', ?, ?))",
                    schema,
                    routine,
                    schema,
                    Collections.min(columns.keySet()));
        }
    }

    private static void call(Handle transaction, String function, Object... arguments) {
        transaction
                .select("SELECT " + function + "::text", arguments)
                .mapTo(String.class)
                .one();
    }
}
