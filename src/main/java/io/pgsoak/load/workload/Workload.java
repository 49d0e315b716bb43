package io.pgsoak.load.workload;

import io.pgsoak.model.SourceFigures;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A schema, the data to fill it, the transactions to run on it, and the conditions that it must keep. */
public interface Workload {
    /** For people to read. */
    String describe();

    Schema schema();

    List<Condition> conditions();

    /** Conditions on a part of the data that is small whatever its size. In turn after turn the parts cover it all. */
    default List<Condition> slice(long turn) {
        return List.of();
    }

    /**
     * The transactions of one share, for data that was loaded with the given seed.
     *
     * @param clients those of all shares
     */
    Mix mix(long dataSeed, int clients, Share share);

    default Mix mix(long dataSeed, int clients) {
        return mix(dataSeed, clients, Share.WHOLE);
    }

    AgeRules ageRules();

    /** What the database that it is a twin of did. */
    default Optional<SourceFigures> source() {
        return Optional.empty();
    }

    /** The same workload for a Citus cluster. One that cannot be distributed stays on the coordinator. */
    default Workload distributed() {
        return this;
    }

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
     * @param note a statement that notes what later checks are to expect, once the check at the end of a run has passed
     */
    record Condition(
            String name,
            String rule,
            String violations,
            boolean untilPurge,
            @Nullable String note) {
        public Condition(String name, String rule, String violations, boolean untilPurge) {
            this(name, rule, violations, untilPurge, null);
        }

        /** A query for whether it {@code applies}, and if so for its {@code violations} and an {@code example}. */
        public String count(String applies) {
            // Citus cannot have a subquery beside an aggregate.
            return "SELECT * FROM (SELECT " + applies
                    + " AS applies) a, (SELECT count(*) AS violations, min(row_to_json(violation)::text) AS example FROM ("
                    + violations + "\n) violation WHERE " + applies + ") v";
        }
    }
}
