package io.pgsoak.model;

import java.util.List;
import java.util.Map;

/**
 * The tables of the statements that have series of their own.
 *
 * @param tables by the statement's id, those that it names, or that its routines and views do
 */
public record Statements(Map<String, List<Table>> tables) implements Fact {
    /**
     * One of them, with its partitions.
     *
     * @param ginIndex one that has a pending list; empty if there is none
     * @param brinIndex empty if there is none
     */
    public record Table(String name, String ginIndex, String brinIndex) {}

    public Statements {
        tables = Map.copyOf(tables);
    }

    public List<Table> of(String statement) {
        return tables.getOrDefault(statement, List.of());
    }
}
