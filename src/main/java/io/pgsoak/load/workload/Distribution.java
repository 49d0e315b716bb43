package io.pgsoak.load.workload;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * How a workload's data is spread over a Citus cluster.
 *
 * @param columns the column by which each table is distributed
 * @param references the tables of which every node has a copy
 * @param delegated the functions that run where the shard for their first argument is
 * @param routable whether a query router can serve all of the load; only the coordinator can change tables
 */
public record Distribution(
        Map<String, String> columns, List<String> references, List<String> delegated, boolean routable) {
    /** All stays on the server that it is loaded into. */
    public static final Distribution NONE = new Distribution(Map.of(), List.of(), List.of(), false);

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
