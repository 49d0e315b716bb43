package io.pgsoak.experiment.drill;

import java.util.List;
import java.util.Map;

/** Where drills get their servers from. Closing it removes what they shared. */
interface ServerProvider extends AutoCloseable {
    /** Does what need be done only once for the given loads, and returns PostgreSQL's version. */
    String prepare(List<DrillLoad> loads) throws InterruptedException;

    /** A server with the data of a load, started as a fault needs it. */
    DrillServer open(DrillLoad drillLoad, long seed, Map<String, String> settings) throws InterruptedException;

    @Override
    void close();
}
