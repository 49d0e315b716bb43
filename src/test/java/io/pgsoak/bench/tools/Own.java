package io.pgsoak.bench.tools;

import io.pgsoak.bench.Job;
import io.pgsoak.bench.Rig;
import io.pgsoak.testing.TestDatabase;
import java.io.IOException;

/** pgsoak, with all its sampling, history and HTTP. Its data grows, as that of the others does. */
public record Own(boolean tcp) implements Tool {
    @Override
    public String name() {
        return tcp ? "pgsoak, over TCP" : "pgsoak";
    }

    @Override
    public String districts() {
        return "pgsoak.district";
    }

    @Override
    public void load(Rig rig, TestDatabase database, int warehouses) throws Exception {
        rig.pgsoak(database, "load", "--warehouses=" + warehouses).await();
    }

    @Override
    public Job run(Rig rig, TestDatabase database, int seconds) throws IOException {
        return rig.pgsoak(
                database,
                "run",
                tcp ? "--url=postgres://127.0.0.1" : "--url=postgres://",
                "--warehouses=" + rig.shape().warehouses(),
                "--clients=" + rig.shape().clients(),
                "--duration=" + seconds + "s",
                "--set=workload.growth=standard");
    }

    @Override
    public double newOrders(Job ended, int seconds) throws IOException {
        return ended.json().get("committedNewOrders").asDouble();
    }
}
