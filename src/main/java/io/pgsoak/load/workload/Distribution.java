package io.pgsoak.load.workload;

import java.util.List;
import java.util.Map;

/**
 * How a workload's data is spread over a Citus cluster.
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

    /** What follows the size of the data in its label. */
    public String describe() {
        return columns.isEmpty() ? "" : ", distributed";
    }
}
