package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.diagnosis.Engine;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BufferedRunWriterTest {
    private Instant now = Simulation.START;

    @Test
    void samplesAreWrittenWithTheNextTickOrSoonWithoutOne(@TempDir Path directory) {
        try (Simulation run = new Simulation(directory);
                BufferedRunWriter historyWriter = new BufferedRunWriter(
                        Store.open(directory.resolve("history.db")).writer(Simulation.ID), () -> now)) {
            Engine engine = new Engine(Configs.of("workload.duration=forever"));
            SeriesKey size = Metric.DATABASE_SIZE_BYTES.of();
            IntConsumer sample = bytes -> historyWriter.add(new EngineOutput(
                    List.of(new Frame("size", Resolution.RAW, now, Map.of(size, Bucket.ofLevel(bytes)), Map.of())),
                    List.of(),
                    List.of()));
            Supplier<Long> stored =
                    () -> run.read(past -> Optional.ofNullable(past.totals().last(size)))
                            .orElse(null);
            historyWriter.add(engine.advance(List.of(Simulation.tick(now, 100, 1000))));

            sample.accept(1);
            assertThat(stored.get()).isNull();
            now = now.plusSeconds(1);
            historyWriter.add(engine.advance(List.of(Simulation.tick(now, 100, 1000))));
            assertThat(stored.get()).isEqualTo(1);
            now = now.plusSeconds(2);
            sample.accept(2);
            assertThat(stored.get()).isEqualTo(2);
        }
    }

    @Test
    void aStoreThatCannotBeWrittenForHoursLosesOldSecondsButNoTotal(@TempDir Path directory) {
        int seconds = 5400;
        try (Simulation run = new Simulation(directory);
                BufferedRunWriter historyWriter = new BufferedRunWriter(
                        Store.open(directory.resolve("history.db")).writer(Simulation.ID), () -> now)) {
            Jdbi file = Jdbi.create("jdbc:sqlite:" + directory.resolve("history.db"));
            file.useHandle(handle -> handle.execute(
                    "CREATE TRIGGER broken BEFORE INSERT ON seconds BEGIN SELECT RAISE(FAIL, 'broken'); END"));
            Engine engine = new Engine(Configs.of("workload.duration=forever"));
            for (int second = 0; second < seconds; second++) {
                historyWriter.add(
                        engine.advance(List.of(Simulation.tick(Simulation.START.plusSeconds(second), 100, 1000))));
            }
            assertThat(historyWriter.isFailing()).isTrue();

            file.useHandle(handle -> handle.execute("DROP TRIGGER broken"));
            now = Simulation.START.plusSeconds(seconds);
            historyWriter.add(engine.advance(List.of()));
            assertThat(historyWriter.isFailing()).isFalse();
            assertThat(run.summary().transactions()).isEqualTo(100L * seconds);
            List<Event> episodes = run.read(
                    past -> past.events(Set.of(Event.Kind.HISTORY_UNWRITABLE), Instant.EPOCH, RunHistory.FOR_EVER, 9));
            assertThat(episodes)
                    .singleElement()
                    .extracting(Event::text)
                    .asString()
                    .contains("for 1h30m", "only the minutes were kept");
        }
    }
}
