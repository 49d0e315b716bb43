package io.pgsoak.load.driver;

import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Pooling;
import java.sql.SQLException;

/** A place where clients connect. */
public record Endpoint(Database database, Kind kind, Pooling pooling) {
    /** What is behind it. */
    public enum Kind {
        /** The server that is sampled, whose process ids are those that the clients are told. */
        TARGET,
        ENTRY_POINT,
        STANDBY
    }

    /** Finds out what stands in front of a server other than the target. */
    static Endpoint examine(Database database, Kind kind) {
        try {
            Pooling pooling = Pooling.behind(database);
            return new Endpoint(pooling == Pooling.PLAIN ? database.unprepared() : database, kind, pooling);
        } catch (SQLException e) {
            throw Failures.explain(
                    "Cannot connect to the " + (kind == Kind.STANDBY ? "standby " : "entry point ") + database.place(),
                    e);
        }
    }

    /** Whether a session there serves other clients between two transactions, so that nothing may be left in it. */
    public boolean isShared() {
        return pooling != Pooling.NONE;
    }
}
