package io.pgsoak.bench.tools;

import io.pgsoak.bench.Job;
import io.pgsoak.bench.Rig;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** It has no stored procedures. Its default isolation is repeatable read, which is slower. */
public record SysbenchTpcc(Path home) implements Tool {
    @Override
    public String name() {
        return "sysbench-tpcc";
    }

    @Override
    public String districts() {
        return "district1";
    }

    @Override
    public void load(Rig rig, TestDatabase database, int warehouses) throws Exception {
        start(rig, database, warehouses, LOADERS, 0, "prepare").await();
        database.execute("ANALYZE");
    }

    @Override
    public Job run(Rig rig, TestDatabase database, int seconds) throws IOException {
        return start(rig, database, rig.shape().warehouses(), rig.shape().clients(), seconds, "run");
    }

    @Override
    public double newOrders(Job ended, int seconds) throws IOException {
        return ended.number("total number of events:\\s*(\\d+)") * newOrderShare();
    }

    @Override
    public double newOrderShare() {
        return 10 / 23.0;
    }

    private Job start(Rig rig, TestDatabase database, int warehouses, int threads, int seconds, String command)
            throws IOException {
        return rig.start(
                database,
                home,
                Map.of(),
                List.of(
                        "sysbench",
                        "./tpcc.lua",
                        "--db-driver=pgsql",
                        "--pgsql-host=" + TestServer.SOCKETS,
                        "--pgsql-port=" + database.port(),
                        "--pgsql-user=" + database.address().user(),
                        "--pgsql-db=" + database.address().database(),
                        "--scale=" + warehouses,
                        "--use_fk=0",
                        "--trx_level=RC",
                        "--threads=" + threads,
                        "--time=" + seconds,
                        command));
    }
}
