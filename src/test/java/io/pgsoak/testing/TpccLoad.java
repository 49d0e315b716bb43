package io.pgsoak.testing;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.Config;
import io.pgsoak.history.Frame;
import io.pgsoak.history.FrameSum;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.driver.LoadDriver;
import io.pgsoak.model.Event;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Tick;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The driver with TPC-C on one warehouse of a real server, and the sum of its ticks. */
public final class TpccLoad implements AutoCloseable {
    private final FrameSum totals = new FrameSum();
    private final List<Event> events = new ArrayList<>();
    private final LoadDriver driver;

    public TpccLoad(TestDatabase database, String... assignments) {
        Config config = Configs.of(Stream.concat(Stream.of("workload.warehouses=1"), Arrays.stream(assignments))
                .toArray(String[]::new));
        driver = new LoadDriver(
                database.database(),
                Workloads.withData(config).mix(1, config.load().clients()),
                config.load(),
                7);
        driver.connect();
        driver.start(System.nanoTime());
    }

    public Tick.Driven tick() {
        Tick tick = driver.tick(Instant.EPOCH);
        totals.add(Frame.of(tick));
        return (Tick.Driven) tick;
    }

    /** All so far. */
    public List<Event> events() {
        events.addAll(driver.takeEvents(Instant.EPOCH));
        return events;
    }

    public long total(Metric metric, String... labels) {
        return requireNonNullElse(totals.total(metric, labels), 0L);
    }

    public Latency latency(Metric metric) {
        return totals.latency(metric);
    }

    public void awaitMore(Metric metric, long more) throws Exception {
        tick();
        long until = total(metric) + more;
        Await.until(metric + " reaches " + until, () -> tick() != null && total(metric) >= until);
    }

    /** Ends the load. The totals stay. */
    @Override
    public void close() {
        totals.add(Frame.of(driver.lastTick(Instant.EPOCH)));
    }
}
