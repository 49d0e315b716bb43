package io.pgsoak.run.schedule;

import io.pgsoak.config.ActionLine;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.SqlStates;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The user's SQL in a session of its own, which stays open, with any transaction in it, until the end. */
final class SqlAction implements ScheduledAction {
    private final Database database;
    private final String schema;
    private final ActionLine action;
    private volatile @Nullable SqlSession session;
    private boolean changedNothing = true;

    SqlAction(Database database, String schema, ActionLine action) {
        this.database = database;
        this.schema = schema;
        this.action = action;
    }

    @Override
    public void begin(Consumer<String> storeUndo) {
        boolean first = true;
        try {
            SqlSession opened = new SqlSession(database, schema);
            session = opened;
            Optional.ofNullable(action.undo()).ifPresent(storeUndo);
            changedNothing = false;
            for (String statement : Sql.statements(action.text())) {
                opened.execute(statement, 0);
                first = false;
            }
        } catch (SQLException e) {
            changedNothing |= first && !SqlStates.isConnectionLoss(e);
            throw SqlSession.refused(e, action.text());
        }
    }

    @Override
    public boolean changedNothing() {
        return changedNothing;
    }

    @Override
    public void cancel() {
        Optional.ofNullable(session).ifPresent(SqlSession::cancel);
    }

    @Override
    public void end() {
        Optional.ofNullable(session).ifPresent(SqlSession::close);
    }
}
