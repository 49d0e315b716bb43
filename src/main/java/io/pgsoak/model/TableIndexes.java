package io.pgsoak.model;

import java.util.List;
import java.util.Map;

/** The indexes of the tables that have most updates which are not heap-only, by the table's name. */
public record TableIndexes(Map<String, List<Index>> byTable) implements Fact {
    /**
     * One of them.
     *
     * @param columns those in its key, its expressions and its predicate
     * @param isNew whether it was created during the run
     */
    public record Index(String name, List<String> columns, boolean isNew) {}

    public TableIndexes {
        byTable = Map.copyOf(byTable);
    }
}
