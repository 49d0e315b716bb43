package io.pgsoak.model.fact;

import java.util.Map;

/** The tables that have series of their own, by name. */
public record Tables(Map<String, Table> named) implements Fact {
    /**
     * One of them.
     *
     * @param options its storage parameters
     * @param lock who holds a lock that keeps vacuum away, and which; empty if nobody does
     */
    public record Table(Map<String, String> options, String lock) {
        public static final Table PLAIN = new Table(Map.of(), "");

        public Table {
            options = Map.copyOf(options);
        }
    }

    public Tables {
        named = Map.copyOf(named);
    }
}
