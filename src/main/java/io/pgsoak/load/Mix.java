package io.pgsoak.load;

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

    /** The rows that upkeep has deleted from each table since this was last asked. */
    Map<String, Long> takeUpkeepRows();

    /** Where its terminals note what the server has acknowledged. */
    Ledger ledger();

    /** Such as "3 New-Orders in 2 districts". */
    String describe(Ledger.Loss loss);
}
