package io.pgsoak.bench.tools;

import io.pgsoak.bench.Job;
import io.pgsoak.bench.Rig;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** With functions, which it prepares, and not with procedures, which it calls as text. It runs only for whole minutes. */
public record HammerDb(Path home) implements Tool {
    @Override
    public String name() {
        return "HammerDB";
    }

    @Override
    public String districts() {
        return "district";
    }

    @Override
    public void load(Rig rig, TestDatabase database, int warehouses) throws Exception {
        start(rig, database, """
                diset tpcc pg_count_ware %d
                diset tpcc pg_num_vu %d
                buildschema
                """.formatted(warehouses, Math.min(warehouses, LOADERS)))
                .await();
    }

    @Override
    public Job run(Rig rig, TestDatabase database, int seconds) throws IOException {
        return start(rig, database, """
                diset tpcc pg_driver timed
                diset tpcc pg_rampup 0
                diset tpcc pg_duration %d
                loadscript
                vuset vu %d
                vuset delay 1
                vucreate
                vurun
                vudestroy
                """.formatted(minutes(seconds), rig.shape().clients()));
    }

    @Override
    public double newOrders(Job ended, int seconds) throws IOException {
        return ended.number("(\\d+) NOPM") * minutes(seconds);
    }

    @Override
    public double newOrderShare() {
        return 10 / 23.0;
    }

    private static int minutes(int seconds) {
        return (seconds + 59) / 60;
    }

    private Job start(Rig rig, TestDatabase database, String commands) throws IOException {
        Path script = rig.write(
                "hammerdb.tcl",
                """
                dbset db pg
                dbset bm TPC-C
                diset connection pg_host %s
                diset connection pg_port %d
                diset connection pg_sslmode disable
                diset tpcc pg_superuser %3$s
                diset tpcc pg_superuserpass %4$s
                diset tpcc pg_user %3$s
                diset tpcc pg_pass %4$s
                diset tpcc pg_dbase %5$s
                diset tpcc pg_storedprocs false
                """.formatted(
                                        TestServer.SOCKETS,
                                        database.port(),
                                        database.address().user(),
                                        database.address().password(),
                                        database.address().database())
                        + commands);
        return rig.start(database, home, Map.of(), List.of("./hammerdbcli", "auto", script));
    }
}
