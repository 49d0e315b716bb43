package io.pgsoak.bench;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Tick;
import io.pgsoak.run.drivers.JobSpec;
import io.pgsoak.run.drivers.Leases;
import io.pgsoak.run.drivers.Reports;
import io.pgsoak.run.drivers.StoreConnection;
import io.pgsoak.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.jdbi.v3.core.Handle;

/** Threads that lease shares and post ticks as drivers do, each on a connection of its own, but drive no load. */
final class SimulatedDrivers implements AutoCloseable {
    private static final Map<String, Double> MIX =
            Map.of("new_order", 0.45, "payment", 0.43, "order_status", 0.04, "delivery", 0.04, "stock_level", 0.04);

    private final Store store;
    private final int shares;
    private final int sharesEach;
    private final List<Tick.Operation> operations = new ArrayList<>();
    private final Latency service;
    private final Map<String, Optional<JobSpec>> decoded = new ConcurrentHashMap<>();
    private volatile boolean closed;

    SimulatedDrivers(Store store, int drivers, int shares, long tps) {
        this.store = store;
        this.shares = shares;
        sharesEach = shares / drivers;
        Random random = new Random(1);
        Histogram all = new Histogram(Latency.SIGNIFICANT_DIGITS);
        MIX.forEach((type, weight) -> {
            Histogram times = new Histogram(Latency.SIGNIFICANT_DIGITS);
            long count = Math.round(weight * (double) tps / shares);
            LongStream.range(0, count)
                    .forEach(unused -> times.recordValue((long) (2000 * Math.exp(random.nextGaussian()))));
            all.add(times);
            operations.add(new Tick.Operation(type, count, 0, 0, 0, Latency.ofMicros(times)));
        });
        service = Latency.ofMicros(all);
        IntStream.range(0, drivers).forEach(id -> new Thread(() -> serve(id), "driver-" + id).start());
    }

    @Override
    public void close() {
        closed = true;
    }

    private void serve(int id) {
        Map<Leases.Grant, Long> reported = new HashMap<>();
        try (StoreConnection line = new StoreConnection(store, problem -> {})) {
            while (!closed) {
                line.attempt(handle -> pass(handle, id, reported));
                Uninterruptibles.sleepUninterruptibly(
                        Duration.ofMillis(500 - (System.currentTimeMillis() - 100) % 500));
            }
        }
    }

    private void pass(Handle handle, int id, Map<Leases.Grant, Long> reported) {
        JobSpec orders = handle.select("SELECT orders FROM fleet_orders")
                .mapTo(String.class)
                .findOne()
                .flatMap(text -> decoded.computeIfAbsent(text, JobSpec::decode))
                .orElse(null);
        if (orders == null) {
            return;
        }
        OffsetDateTime now = handle.select(
                        "INSERT INTO fleet_drivers VALUES (?, 'simulated', ?, '', clock_timestamp()) ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at RETURNING seen_at",
                        id,
                        orders.job())
                .mapTo(OffsetDateTime.class)
                .one();
        Leases leases = new Leases(handle, orders.job());
        long over = now.toEpochSecond() - 1;
        reported.keySet().removeIf(grant -> !leases.renew(grant.token(), true));
        reported.replaceAll((grant, last) -> {
            for (long second = Math.max(last + 1, orders.commands().start());
                    second <= over && orders.phase() == JobSpec.Phase.DRIVING;
                    second++) {
                leases.post(
                        grant.token(),
                        second,
                        Reports.of(grant.share(), Instant.ofEpochSecond(second), operations, service));
            }
            return orders.phase() == JobSpec.Phase.DRIVING ? over : last;
        });
        leases.census(now);
        if (orders.phase().compareTo(JobSpec.Phase.CONNECTING) >= 0 && reported.size() < sharesEach) {
            leases.claim(shares, id, "simulated " + id, over).ifPresent(grant -> reported.put(grant, over));
        }
    }
}
