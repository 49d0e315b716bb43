package io.pgsoak.load;

import io.pgsoak.model.SoakException;
import java.sql.SQLException;
import org.jdbi.v3.core.Handle;
import org.slf4j.LoggerFactory;

/** The mark that keeps other pgsoaks from dropping the data under a run. It lasts only as long as its connection. */
public final class InUseLock implements AutoCloseable {
    private static final int TIMEOUT_SECONDS = 5;

    private final SchemaLocks locks;
    private volatile Handle handle;
    private int failovers;

    InUseLock(SchemaLocks locks) {
        this.locks = locks;
        failovers = locks.database().failovers();
        handle = locks.forUse();
    }

    /** Sets the mark again if an outage or a failover has removed it. */
    public void renew() {
        try {
            if (failovers != locks.database().failovers()
                    || !handle.getConnection().isValid(TIMEOUT_SECONDS)) {
                failovers = locks.database().failovers();
                close();
                handle = locks.forUse();
            }
        } catch (SQLException | SoakException e) {
            LoggerFactory.getLogger(InUseLock.class).debug("The data cannot be marked as in use just now.", e);
        }
    }

    @Override
    public void close() {
        try {
            handle.getConnection().close();
        } catch (SQLException e) {
            LoggerFactory.getLogger(InUseLock.class).debug("The mark's connection was already lost.", e);
        }
    }
}
