package io.pgsoak.bench.tools;

import io.pgsoak.bench.Job;
import io.pgsoak.bench.Rig;
import io.pgsoak.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** It has neither stored procedures nor Unix sockets. Its sample file's isolation is serializable, which is slower. */
public record BenchBase(Path home) implements Tool {
    @Override
    public String name() {
        return "BenchBase";
    }

    /** Written so as to differ from HammerDB's. */
    @Override
    public String districts() {
        return "public.district";
    }

    @Override
    public void load(Rig rig, TestDatabase database, int warehouses) throws Exception {
        start(rig, database, warehouses, 1, "--create=true", "--load=true").await();
        database.execute("ANALYZE");
    }

    @Override
    public Job run(Rig rig, TestDatabase database, int seconds) throws IOException {
        return start(rig, database, rig.shape().warehouses(), seconds, "--execute=true");
    }

    @Override
    public double newOrders(Job ended, int seconds) throws IOException {
        return ended.number("(?s)Completed Transactions:.*?NewOrder/01\\s*\\[\\s*(\\d+)]");
    }

    private Job start(Rig rig, TestDatabase database, int warehouses, int seconds, String... options)
            throws IOException {
        String types = Stream.of("NewOrder", "Payment", "OrderStatus", "Delivery", "StockLevel")
                .map(name -> "<transactiontype><name>" + name + "</name></transactiontype>")
                .collect(Collectors.joining());
        Path settings = rig.write("benchbase.xml", """
                <parameters>
                  <type>POSTGRES</type><driver>org.postgresql.Driver</driver>
                  <url>%s</url><username>%s</username><password>%s</password>
                  <isolation>TRANSACTION_READ_COMMITTED</isolation><batchsize>128</batchsize>
                  <scalefactor>%d</scalefactor><terminals>%d</terminals>
                  <works><work><time>%d</time><rate>unlimited</rate><weights>45,43,4,4,4</weights></work></works>
                  <transactiontypes>%s</transactiontypes>
                </parameters>
                """.formatted(
                        Tool.jdbcUrl(database).replace("&", "&amp;"),
                        database.address().user(),
                        database.address().password(),
                        warehouses,
                        rig.shape().clients(),
                        seconds,
                        types));
        List<Object> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-jar",
                "benchbase.jar",
                "--bench=tpcc",
                "--config=" + settings,
                "--directory=" + rig.path("benchbase")));
        command.addAll(List.of(options));
        return rig.start(database, home, Map.of(), command);
    }
}
