package io.pgsoak.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.Engine;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Run;
import io.pgsoak.model.Sample;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Tick;
import io.pgsoak.report.SeriesQuery;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.spi.JdbiPlugin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A store whose disk is full, which SQLite's {@code max_page_count} stands in for with the same error. */
class FullStoreTest {
    private static final Instant START = Simulation.START.plusSeconds(3000);
    private static final int TPS = 100;

    private final Config config = Configs.of("workload.type=none", "workload.duration=forever");
    private final List<Handle> connections = new ArrayList<>();
    private Store store;
    private RunWriter writer;
    private Engine engine = new Engine(config);
    private int second;

    @BeforeEach
    void open(@TempDir Path directory) {
        Path file = directory.resolve("history.db");
        store = Store.open(file);
        store.create(new Run(
                "r",
                START,
                new Run.Setup("t", "18", "w", null, false, config.masked().toString(), "{}"),
                null));
        Jdbi jdbi = Sqlite.connect(file, Sqlite.Access.WRITE).installPlugin(new JdbiPlugin() {
            @Override
            public Handle customizeHandle(Handle handle) {
                connections.add(handle);
                return handle;
            }
        });
        writer = new RunWriter(new SqliteBackend(file, jdbi), "r", store.outbox());
    }

    @AfterEach
    void close() {
        writer.close();
    }

    @Test
    void whatIsRetriedOnceThereIsRoomIsStoredOnce() {
        writer.append(advance(10));
        Sqlite.pragma(connections.get(0), "max_page_count = 1");
        List<EngineOutput> held = advance(700);
        held.add(0, engine.advance(List.of(new Sample("new", START, List.of(new Reading(Metric.TARGET_UP.of(), 1))))));
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> writer.append(held))
                    .isInstanceOf(SoakException.class)
                    .hasMessageContaining("the disk is full");
        }
        assertThat(summary().transactions()).isEqualTo(10 * TPS);

        Sqlite.pragma(connections.get(0), "max_page_count = 1000000");
        writer.append(held);
        assertThat(summary().transactions()).isEqualTo(710 * TPS);
        assertThat(store.read(
                                "r",
                                history ->
                                        SeriesQuery.run(history, Set.of(Metric.TARGET_UP), START, history.end(), null))
                        .orElseThrow()
                        .series())
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLostRollUpCostsNoMoreThanTheSecondsLostWithIt(boolean resumed) {
        writer.append(advance(590));
        // These close a minute and the hour.
        assertThat(advance(100).stream().flatMap(output -> output.frames().stream()))
                .anyMatch(frame -> frame.resolution() == Resolution.HOUR);
        writer.append(advance(100));
        assertThat(summary().seconds()).isBetween(690.0, 790.0);
        if (resumed) {
            engine = store.read("r", past -> new Engine(config, past)).orElseThrow();
        }
        writer.append(advance(3600));
        assertThat(summary().seconds()).isBetween(4290.0, 4390.0);
        assertThat(summary().transactions()).isEqualTo(Math.round(summary().seconds()) * TPS);
    }

    private List<EngineOutput> advance(int seconds) {
        List<EngineOutput> outputs = new ArrayList<>();
        for (int end = second + seconds; second < end; second++) {
            outputs.add(engine.advance(List.of(new Tick.Watched(START.plusSeconds(second), TPS, 0))));
        }
        return outputs;
    }

    private Summary summary() {
        return store.read("r", Summarizer::summarize).orElseThrow();
    }
}
