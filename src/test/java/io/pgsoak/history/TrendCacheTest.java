package io.pgsoak.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrendCacheTest {
    @Test
    void aTrendThatGoesOnFromTheCacheIsTheOneThatANewStoreReads(@TempDir Path directory) {
        Duration window = Duration.ofMinutes(10);
        SplittableRandom random = new SplittableRandom(1);
        try (Simulation run = new Simulation(directory, "workload.duration=forever")) {
            // Past the twelve hours after which hours are read, and over the end of one more.
            for (int seconds : List.of(900, 3000, 1, 700, 43_200, 0, 61, 1300, 1300, 1300)) {
                run.run(seconds, second -> 50 + random.nextInt(100));
                RunTrend cached = run.read(history -> RunTrend.of(history, window));
                RunTrend fresh = Store.openIfPresent(directory.resolve("history.db"))
                        .flatMap(store -> store.read(Simulation.ID, history -> RunTrend.of(history, window)))
                        .orElseThrow();

                assertThat(cached.seconds()).isEqualTo(fresh.seconds()).isPositive();
                assertThat(cached.timedTypes()).isEqualTo(fresh.timedTypes());
                for (SeriesKey key : List.of(Metric.THROUGHPUT_TPS.of(), Metric.TARGET_UP.of())) {
                    assertThat(cached.curve(key).blocks(0, fresh.seconds(), 500))
                            .isEqualTo(fresh.curve(key).blocks(0, fresh.seconds(), 500));
                }
            }
        }
    }
}
