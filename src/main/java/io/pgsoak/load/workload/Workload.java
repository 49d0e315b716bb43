package io.pgsoak.load.workload;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** A schema, the data to fill it, the transactions to run on it, and the conditions that it must keep. */
public interface Workload {
    /** The value of {@code workload.type}. It is stored with the data. */
    String type();

    /** How much data there is, such as {@code 2 warehouses}. It is stored, and data of another size is not used. */
    String size();

    Bulk bulk();

    /** For people to read. */
    String describe();

    /** The tables' names, with the statements that create them. */
    Map<String, String> tables();

    /** The steps that fill the tables. They may run in any order, side by side. */
    List<Step> rows(long seed);

    /** How many connections run them, if the user has said so. */
    default OptionalInt loadWorkers() {
        return OptionalInt.empty();
    }

    /** The indexes' names, with the statements that create them once the rows are there; the largest first. */
    Map<String, String> indexes();

    /** The functions' and procedures' names, with the statements that create them. */
    Map<String, String> routines();

    /**
     * What is done last, in one transaction, such as a user's own SQL. What it creates in the schema becomes part of the
     * data. A statement that ends the transaction must be a part of its own.
     */
    default List<Work> setUp() {
        return List.of();
    }

    /** What puts the data back as it was loaded, before each new run. It is done in one transaction. */
    default Optional<Work> reset() {
        return Optional.empty();
    }

    /** If not, the tables of the whole database are watched. */
    default boolean keepsToItsSchema() {
        return true;
    }

    List<Condition> conditions();

    /** Conditions on a part of the data that is small whatever its size. In turn after turn the parts cover it all. */
    List<Condition> slice(long turn);

    /**
     * The transactions of one share, for data that was loaded with the given seed.
     *
     * @param clients those of all shares
     */
    Mix mix(long dataSeed, int clients, Share share);

    default Mix mix(long dataSeed, int clients) {
        return mix(dataSeed, clients, Share.WHOLE);
    }

    /** The connections that it needs besides the clients', when cut into so many shares; 0 stands for none. */
    default int moreConnections(int clients, int shares) {
        int parts = Math.max(1, shares);
        return parts * mix(0, clients, new Share(0, parts)).moreConnections();
    }

    /** The same workload for a Citus cluster. One that cannot be distributed stays on the coordinator. */
    default Workload distributed() {
        return this;
    }

    default Distribution distribution() {
        return Distribution.NONE;
    }

    /**
     * About how large the data is once it is loaded.
     *
     * @param units such as warehouses; 0 if the size is not known
     * @param option what sets their number, up to that number
     */
    record Bulk(int units, double bytesEach, String option) {}

    /** Work on a connection. */
    @FunctionalInterface
    interface Work {
        void run(Connection connection) throws SQLException;

        /** One statement or several, sent as they are. */
        static Work of(String sql) {
            return connection -> {
                try (Statement statement = connection.createStatement()) {
                    statement.setEscapeProcessing(false);
                    statement.execute(sql);
                }
            };
        }
    }

    /**
     * A part of the load, done in one transaction.
     *
     * @param weight its share of the work, for the progress bar
     */
    record Step(String name, long weight, Work work) {}

    /**
     * A rule for the data.
     *
     * @param violations a query for the rows that break it, with column names that a user will understand
     * @param untilPurge whether it adds up old rows, and so holds only until the first of them is purged
     */
    record Condition(String name, String rule, String violations, boolean untilPurge) {
        /** A query for whether it {@code applies}, and if so for its {@code violations} and an {@code example}. */
        public String count(String applies) {
            // Citus cannot have a subquery beside an aggregate.
            return "SELECT * FROM (SELECT " + applies
                    + " AS applies) a, (SELECT count(*) AS violations, min(row_to_json(violation)::text) AS example FROM ("
                    + violations + "\n) violation WHERE " + applies + ") v";
        }
    }
}
