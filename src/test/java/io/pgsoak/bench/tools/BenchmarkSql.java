package io.pgsoak.bench.tools;

import com.google.common.collect.Lists;
import io.pgsoak.bench.Job;
import io.pgsoak.bench.Rig;
import io.pgsoak.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** It has no Unix sockets, and runs only for whole minutes. */
public record BenchmarkSql(Path home, boolean procedures) implements Tool {
    @Override
    public String name() {
        return procedures ? "BenchmarkSQL, stored procedures" : "BenchmarkSQL, plain JDBC";
    }

    @Override
    public String districts() {
        return "bmsql_district";
    }

    @Override
    public void load(Rig rig, TestDatabase database, int warehouses) throws Exception {
        Path settings = settings(rig, database, warehouses, 1);
        for (String step : List.of("tableCreates", "extraCommandsBeforeLoad", "storedProcedureCreates")) {
            start(rig, database, "runSQL.sh", settings, step).await();
        }
        start(rig, database, "runLoader.sh", settings).await();
        for (String step : List.of("indexCreates", "buildFinish")) {
            start(rig, database, "runSQL.sh", settings, step).await();
        }
    }

    @Override
    public Job run(Rig rig, TestDatabase database, int seconds) throws IOException {
        return start(
                rig,
                database,
                "runBenchmark.sh",
                settings(rig, database, rig.shape().warehouses(), minutes(seconds)));
    }

    @Override
    public double newOrders(Job ended, int seconds) throws IOException {
        return ended.number("Measured tpmC \\(NewOrders\\) = ([\\d.]+)") * minutes(seconds);
    }

    private static int minutes(int seconds) {
        return (seconds + 59) / 60;
    }

    private Job start(Rig rig, TestDatabase database, Object... command) throws IOException {
        return rig.start(database, home.resolve("run"), Map.of(), Lists.asList("bash", command));
    }

    private Path settings(Rig rig, TestDatabase database, int warehouses, int minutes) throws IOException {
        return rig.write("benchmarksql.properties", """
                db=postgres
                driver=org.postgresql.Driver
                conn=%s
                user=%s
                password=%s
                warehouses=%d
                loadWorkers=%d
                terminals=%d
                runTxnsPerTerminal=0
                runMins=%d
                limitTxnsPerMin=0
                terminalWarehouseFixed=true
                useStoredProcedures=%b
                newOrderWeight=45
                paymentWeight=43
                orderStatusWeight=4
                deliveryWeight=4
                stockLevelWeight=4
                """.formatted(
                        Tool.jdbcUrl(database),
                        database.address().user(),
                        database.address().password(),
                        warehouses,
                        LOADERS,
                        rig.shape().clients(),
                        minutes,
                        procedures));
    }
}
