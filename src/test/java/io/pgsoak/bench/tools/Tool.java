package io.pgsoak.bench.tools;

import io.pgsoak.bench.Job;
import io.pgsoak.bench.Rig;
import io.pgsoak.testing.TestDatabase;
import java.io.IOException;

/** A TPC-C driver, with the fastest settings at which it still does the whole mix. */
public interface Tool {
    /** As many as the machine can keep busy. */
    int LOADERS = Math.max(2, Runtime.getRuntime().availableProcessors());

    String name();

    /** Its table of districts. Tools that have the same one share their data. */
    String districts();

    /** With indexes and statistics, but without foreign keys where that can be helped. */
    void load(Rig rig, TestDatabase database, int warehouses) throws Exception;

    /** Flat out, for at least that long. */
    Job run(Rig rig, TestDatabase database, int seconds) throws IOException;

    /** How many it says that it has done, in a run that was asked to last that long. */
    double newOrders(Job ended, int seconds) throws IOException;

    default double newOrderShare() {
        return 0.45;
    }

    static String jdbcUrl(TestDatabase database) {
        return "jdbc:postgresql://127.0.0.1:" + database.port() + "/"
                + database.address().database() + "?sslmode=disable&reWriteBatchedInserts=true";
    }
}
