package io.pgsoak.workload.tpcc.transaction;

import io.pgsoak.load.CounterLedger;
import io.pgsoak.load.Terminal;
import java.sql.SQLException;

/** One of the five transactions, with its input. After a conflict it is run again. */
public interface Transaction {
    /** What all terminals of a run keep together. The ledger has a counter for each district's order ids. */
    record Books(Arrears arrears, CounterLedger ledger) {}

    /** Runs it, and notes what it has added once it has committed. */
    Terminal.Outcome run(Access access, Books books) throws SQLException;
}
