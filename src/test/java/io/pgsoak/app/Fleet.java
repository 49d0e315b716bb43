package io.pgsoak.app;

import io.pgsoak.history.FrameSum;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Metric;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Real driver processes on loopback, with a target and a store. */
final class Fleet implements AutoCloseable {
    private final Path directory;
    private final TestDatabase target;
    private final TestDatabase store;
    private final List<Pgsoak> drivers = new ArrayList<>();

    Fleet(Path directory, TestDatabase target, TestDatabase store) {
        this.directory = directory;
        this.target = target;
        this.store = store;
    }

    Pgsoak addDriver() throws IOException {
        drivers.add(Pgsoak.start(directory, "driver", "--url=" + target.url(), "--set=store.url=" + store.url()));
        return drivers.get(drivers.size() - 1);
    }

    /** Does what a daemon would, in this process. */
    LiveSoak soak(int count, String... more) {
        return new LiveSoak(
                directory,
                Stream.concat(
                                Stream.of(
                                        "target.url=" + target.url(),
                                        "store.url=" + store.url(),
                                        "drivers=" + count,
                                        "workload.clients=6",
                                        "workload.rate=90"),
                                Stream.of(more))
                        .toArray(String[]::new));
    }

    long newOrders() {
        return target.number("SELECT sum(d_next_o_id - 3001) FROM pgsoak.district");
    }

    long clients() {
        return target.number(
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'pgsoak load %'");
    }

    /** Waits until every share is driven again, by so many. */
    static void awaitWhole(LiveSoak soak, int count) throws Exception {
        Await.until(count + " drivers have all the shares", () -> {
            FrameSum totals = soak.read(RunHistory::totals);
            return totals.get(Metric.DRIVERS_SHARES_RATIO.of())
                            .filter(shares -> shares.last() == 1)
                            .isPresent()
                    && totals.last(Metric.DRIVERS_REPORTING.of()) == count;
        });
    }

    @Override
    public void close() {
        drivers.parallelStream().forEach(Pgsoak::close);
    }
}
