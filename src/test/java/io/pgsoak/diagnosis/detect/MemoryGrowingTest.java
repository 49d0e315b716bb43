package io.pgsoak.diagnosis.detect;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.diagnosis.Engine;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Sample;
import io.pgsoak.sample.SamplerScheduler;
import io.pgsoak.sample.host.MemorySampler;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real backend's memory, read by the real samplers, on a clock that runs faster. */
class MemoryGrowingTest {
    private static final int SECONDS_A_SAMPLE = 5;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBackendThatKeepsTakingMemoryIsNamedAndOneThatTookItOnceIsNot(boolean leaks) throws InterruptedException {
        TestDatabase database = TestServer.shared().emptyDatabase();
        Engine engine = new Engine(
                Configs.of("workload.duration=forever", "alerts.window=20s", "alerts.thresholds.memory=8MB"));
        Queue<EngineInput> read = new ConcurrentLinkedQueue<>();
        try (SamplerScheduler sampling = new SamplerScheduler(
                        database.database(),
                        "",
                        List.of(new MemorySampler()),
                        Duration.ofSeconds(1),
                        Instant::now,
                        read::add);
                Handle session = database.jdbi().open()) {
            int pid = session.select("SELECT pg_backend_pid()").mapTo(int.class).one();
            for (int second = 0; second < 120; second++) {
                Instant now = Simulation.START.plusSeconds(second);
                if (second % SECONDS_A_SAMPLE == 0) {
                    session.select(
                                    "SELECT length(set_config(?, repeat('x', ?), false))",
                                    "leak.n" + second,
                                    second == 0 ? 80_000_000 : leaks ? 2_000_000 : 1)
                            .mapTo(int.class)
                            .one();
                    sampling.sampleFirst();
                    if (read.remove() instanceof Sample sample) {
                        engine.advance(List.of(new Sample(sample.source(), now, sample.readings(), sample.facts())));
                    }
                }
                engine.advance(List.of(Simulation.tick(now, 100, 1000)));
            }
            assertThat(engine.status().firing())
                    .hasSize(leaks ? 1 : 0)
                    .allMatch(alert -> alert.name() == AlertName.MEMORY_GROWING && alert.isUnresolvedProblem())
                    .allMatch(alert -> alert.diagnosis().evidence().contains("Process " + pid + " "));
        }
    }
}
