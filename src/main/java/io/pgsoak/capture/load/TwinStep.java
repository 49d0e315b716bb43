package io.pgsoak.capture.load;

import io.pgsoak.capture.data.TwinTable;
import io.pgsoak.capture.sql.ReadQuery;
import io.pgsoak.capture.sql.WriteClause;
import java.util.Map;

/**
 * A statement of the twin's.
 *
 * @param table the one that it writes, or the first that it reads
 * @param calls how often it is run, in as long as the capture took
 * @param rows that each call writes or returns, on average
 */
record TwinStep(TwinTable table, Action action, double calls, double rows) {
    /** What it does. */
    sealed interface Action {}

    /** Takes the tables that it reads, by each name and alias that it has for them. */
    record Read(ReadQuery query, Map<String, TwinTable> tables) implements Action {}

    /** Takes the statement that it stands for, without constants; empty if it follows from the counters alone. */
    record Write(WriteClause clause, String origin) implements Action {}

    record Truncate() implements Action {}

    /** A delete, and an insert of the same key. */
    record Replace(Write delete, Write insert) implements Action {}

    boolean does(WriteClause.Change change) {
        return action instanceof Write write && write.clause.change() == change;
    }

    boolean writes() {
        return !(action instanceof Read);
    }

    TwinStep with(double calls, double rows) {
        return new TwinStep(table, action, calls, rows);
    }
}
