package io.pgsoak.load;

import java.util.List;
import java.util.SplittableRandom;

/** The transactions of a workload. */
public interface Mix {
    /** The names of the transaction types. {@link Terminal#next} answers with an index into them. */
    List<String> types();

    /** What one client will run. */
    Terminal terminal(int client, int clients, SplittableRandom random);
}
