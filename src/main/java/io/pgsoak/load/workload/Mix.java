package io.pgsoak.load.workload;

import io.pgsoak.model.Format;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The transactions of a workload, for one run. */
public interface Mix {
    /** The names of the transaction types. {@link Terminal#next} answers with an index into them. */
    List<String> types();

    /** What one client will run. */
    Terminal terminal(int client, SplittableRandom random);

    /** What keeps the data level, each on a connection of its own and outside the rate. Its one type is 0. */
    List<Terminal> upkeep();

    /** The steps that a run goes through; none if its load is the same throughout. */
    default List<Stage> stages() {
        return List.of();
    }

    /** Hears which of the stages is the present one, before any of its transactions is drawn. */
    default void enter(int stage) {}

    /** Whether the present stage has done its work, whatever time it has left. */
    default boolean isThrough() {
        return false;
    }

    /** What runs beside the clients at a stage's own pace, each on a connection of its own. It counts as their load does. */
    default List<Terminal> background(SplittableRandom random) {
        return List.of();
    }

    /** The connections that it needs besides the clients'. */
    default int moreConnections() {
        return upkeep().size() + background(new SplittableRandom(0)).size();
    }

    /** The rows that each type of transaction has written since this was last asked; empty if they are not counted. */
    default Map<String, Long> takeRowsWritten() {
        return Map.of();
    }

    /** The rows that upkeep has deleted from each table since this was last asked. */
    Map<String, Long> takeUpkeepRows();

    /** Its statements, if they are the user's own. They stand in for {@code pg_stat_statements} where that is missing. */
    default List<StatementTimer> statements() {
        return List.of();
    }

    /** Where its terminals note what the server has acknowledged. */
    CommitLedger ledger();

    /** Such as "3 New-Orders in 2 districts". */
    default String describe(CommitLedger.Loss loss) {
        return "at least " + Format.count(loss.commits(), "commit");
    }
}
