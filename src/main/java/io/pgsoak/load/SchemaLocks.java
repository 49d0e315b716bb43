package io.pgsoak.load;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Citus;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.SqlStates;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Advisory locks that keep several pgsoaks from getting in each other's way in one schema. Each lasts as long as its
 * connection.
 */
record SchemaLocks(Database database, String schema) {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaLocks.class);
    private static final String CHANGE = "hashtext('pgsoak'), hashtext(?)";
    private static final String USE = "hashtext('pgsoak run'), hashtext(?)";

    /** Keeps others from loading or dropping. Statements on this connection wait five seconds for a lock. */
    Handle forChange() {
        Handle guard = SetUpSessions.open(database.jdbi("set-up"));
        try {
            guard.execute("SET lock_timeout = '5s'");
            Citus.allowSchemaChanges(guard);
            Sql.text(guard, "SELECT pg_advisory_lock(" + CHANGE + ")::text", schema);
            return guard;
        } catch (JdbiException e) {
            guard.close();
            if (SqlStates.of(e).equals(SqlStates.LOCK_NOT_AVAILABLE)) {
                throw SoakException.notNow(
                        "Another pgsoak is loading " + where() + ".",
                        "Wait for it, or choose another schema with --set target.schema=NAME.");
            }
            throw e;
        }
    }

    /** For a connection that has idled long. If the network has lost it, closing it would not free its lock, and this does. */
    void release(Handle guard) {
        try {
            guard.execute("SELECT pg_advisory_unlock_all()");
        } catch (JdbiException e) {
            LOG.debug("The connection that held the lock was lost.", e);
        }
    }

    /** Marks the data as in use by a run. */
    Handle forUse() {
        try {
            Handle handle = SetUpSessions.open(database.jdbi("guard"));
            if (isInUse(handle)) {
                LOG.warn(
                        "Another pgsoak is running on {}. The WAL and the growth of each run will include the other's.",
                        where());
            }
            Sql.text(handle, "SELECT pg_advisory_lock_shared(" + USE + ")::text", schema);
            return handle;
        } catch (JdbiException e) {
            throw Failures.explain("Cannot use " + where(), e);
        }
    }

    void requireUnused(Handle handle) {
        if (isInUse(handle)) {
            throw SoakException.unable("A pgsoak is running on " + where() + ".", "Stop it first.");
        }
    }

    /** The schema, for messages. */
    String where() {
        return "schema " + Format.oneLine(schema) + " of " + database.place();
    }

    private boolean isInUse(Handle handle) {
        return !Sql.isTrue(handle, "SELECT pg_try_advisory_xact_lock(" + USE + ")", schema);
    }
}
