package io.pgsoak.load.workload;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** What is done last when data is loaded, such as a user's own SQL. What it creates becomes part of the data. */
@FunctionalInterface
public interface SetUp {
    /** The transaction that it works in. */
    interface Session {
        Connection connection();

        /** Marks what has been created, commits, and begins another. */
        void commit() throws SQLException;

        /** The first object that was there before the set-up, and that it has since dropped, emptied or replaced. */
        Optional<String> replaced();

        void progress(double done);
    }

    void run(Session session) throws SQLException;

    /** Whether it leaves its tables vacuumed, or unvacuumed, as it wants them. */
    default boolean vacuums() {
        return false;
    }
}
