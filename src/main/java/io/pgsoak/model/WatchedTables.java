package io.pgsoak.model;

import java.util.Map;

/** The tables and TOAST tables that have series of their own, by name. */
public record WatchedTables(Map<String, Table> named) implements Fact {
    /** How the options begin that are set for a TOAST table itself. One that has none goes by its table's. */
    public static final String TOAST_OPTION = "toast.";

    /**
     * One of them.
     *
     * @param options the storage parameters that autovacuum goes by, named as in {@code ALTER TABLE}
     * @param lock who holds a lock that keeps vacuum away, and which; empty if nobody does
     * @param vacuumPid the process that vacuums or analyzes it; 0 if none does
     * @param toastName a TOAST table's name in the catalog and in the server's log; empty for any other
     * @param indexes the access methods of those that have series of their own, by name
     * @param partitionOf the partitioned table at the top of its tree; empty if it is no partition
     * @param mayAlter whether pgsoak's role has its owner's rights
     */
    public record Table(
            Map<String, String> options,
            String lock,
            long vacuumPid,
            String toastName,
            Map<String, String> indexes,
            String partitionOf,
            boolean mayAlter) {
        public static final Table PLAIN = new Table(Map.of(), "", 0, "", Map.of(), "", true);

        public Table {
            options = Map.copyOf(options);
            indexes = Map.copyOf(indexes);
        }
    }

    public WatchedTables {
        named = Map.copyOf(named);
    }

    /** The table of an index, if that is known. Any other name is its own. */
    public String tableOf(String relation) {
        return named.entrySet().stream()
                .filter(table -> table.getValue().indexes.containsKey(relation))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(relation);
    }
}
