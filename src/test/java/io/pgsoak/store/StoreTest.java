package io.pgsoak.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import io.pgsoak.testing.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StoreTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void aFrameComesBackAsItWasWritten(Storage storage) {
        Frame tick = Frame.of(Simulation.tick(Simulation.START, 1234, 5678));
        Map<SeriesKey, Bucket> values = Map.of(
                Metric.DEAD_ROWS.of("\"we,ird\".\"ünï\\\""), Bucket.ofLevel(-0.25),
                Metric.WAL_POSITION_BYTES.of(), Bucket.ofLevel(0x1p60),
                Metric.WAL_BYTES.of(), Bucket.ofIncrease(7, 4.999),
                Metric.THROUGHPUT_TPS.of(),
                        Bucket.ofLevel(3).plus(Bucket.ofLevel(0)).plus(Bucket.ofLevel(1e-9)));
        Store store = Store.open(Configs.of(storage.with()).store(), directory.resolve("a ?#%.db"));
        store.create(new Run("r", Simulation.START, new Run.Setup("t", "18", "w", null, true, "{}", "{}"), null));
        try (RunWriter writer = store.writer("r")) {
            writer.append(List.of(new EngineOutput(
                    List.of(new Frame("x", Resolution.RAW, Simulation.START, values, tick.latencies())),
                    List.of(),
                    List.of())));
        }
        List<Frame> read = new ArrayList<>();
        assertThat(store.read(Store.LATEST, history -> {
                    history.scan(Resolution.RAW, EnumSet.allOf(Metric.class), read::add);
                    return history.run().setup();
                }))
                .contains(new Run.Setup("t", "18", "w", null, true, "{}", "{}"));
        assertThat(read).singleElement().satisfies(frame -> {
            assertThat(frame.values()).isEqualTo(values);
            Latency latency = frame.latencies().get(Metric.TRANSACTION_LATENCY_SECONDS.of("new_order"));
            assertThat(latency.count()).isEqualTo(1234);
            assertThat(latency.percentileMillis(100)).isCloseTo(5.678, withinPercentage(1));
        });
        assertThat(Files.exists(directory.resolve("a ?#%.db"))).isEqualTo(storage == Storage.SQLITE);
    }

    @Test
    void theVersionIsThatOfTheLastMigration() {
        Jdbi jdbi = Sqlite.open(directory.resolve("history.db"));
        assertThat(jdbi.<Integer, RuntimeException>withHandle(
                        handle -> handle.createQuery("SELECT max(CAST(version AS INTEGER)) FROM flyway_schema_history")
                                .mapTo(int.class)
                                .one()))
                .isEqualTo(Sqlite.VERSION);
    }
}
