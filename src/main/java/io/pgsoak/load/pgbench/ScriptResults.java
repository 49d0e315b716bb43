package io.pgsoak.load.pgbench;

import io.pgsoak.load.pgbench.script.ScriptCommand;
import io.pgsoak.load.pgbench.script.ScriptException;
import io.pgsoak.load.pgbench.script.Variables;
import io.pgsoak.model.Format;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Encoding;
import org.postgresql.core.Field;
import org.postgresql.core.Query;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/** What the server has answered to one or more statements that were sent together. */
final class ScriptResults extends ResultHandlerBase {
    private final Encoding encoding;
    private final ScriptCommand.Capture capture;
    private final String prefix;
    private @Nullable Map<String, String> captured;
    private long firstCount = -1;
    private int lastRows;

    /** The prefix goes before the names of captured columns. */
    ScriptResults(Encoding encoding, ScriptCommand.Capture capture, String prefix) {
        this.encoding = encoding;
        this.capture = capture;
        this.prefix = prefix;
    }

    @Override
    public void handleResultRows(Query query, Field[] fields, List<Tuple> rows, @Nullable ResultCursor cursor) {
        count(rows.size());
        lastRows = rows.size();
        if (capture == ScriptCommand.Capture.NONE || rows.isEmpty()) {
            return;
        }
        if (captured == null || capture == ScriptCommand.Capture.ONE_ROW) {
            captured = new HashMap<>();
        }
        Tuple last = rows.get(rows.size() - 1);
        try {
            for (int column = 0; column < fields.length; column++) {
                byte[] value = last.get(column);
                captured.put(prefix + fields[column].getColumnLabel(), value == null ? "" : encoding.decode(value));
            }
        } catch (IOException e) {
            handleError(new SQLException("a result is not valid text", e));
        }
    }

    @Override
    public void handleCommandStatus(String status, long rows, long oid) {
        count(rows);
        lastRows = 0;
    }

    @Override
    public void handleWarning(SQLWarning notice) {}

    /** Whether the first statement returned or changed any. */
    boolean hasRows() {
        return firstCount > 0;
    }

    /** Sets the variables that {@code \gset} or {@code \aset} asks for. */
    void captureInto(Variables scope) {
        if (capture == ScriptCommand.Capture.ONE_ROW && lastRows != 1) {
            throw new ScriptException("\\gset needs one row, and got " + lastRows);
        }
        if (captured == null) {
            return;
        }
        for (String name : captured.keySet()) {
            if (!Variables.NAME.matcher(name).matches()) {
                throw new ScriptException("the column " + Format.quote(name) + " needs a name");
            }
        }
        captured.forEach(scope::set);
    }

    private void count(long rows) {
        if (firstCount < 0) {
            firstCount = Math.max(0, rows);
        }
    }
}
