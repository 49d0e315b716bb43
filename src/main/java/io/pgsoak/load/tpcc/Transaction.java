package io.pgsoak.load.tpcc;

import io.pgsoak.load.workload.CounterLedger;
import io.pgsoak.load.workload.Terminal;
import java.sql.SQLException;

/** One of the five transactions, with its input. After a conflict it is run again. */
interface Transaction {
    /** What all terminals of a run keep together. The ledger has a counter for each district's order ids. */
    record SharedState(PurgeBacklog purgeBacklog, CounterLedger ledger) {}

    /** Runs it, and notes what it has added once it has committed. */
    Terminal.Outcome run(TpccAccess access, SharedState shared) throws SQLException;
}
