package io.pgsoak.diagnosis.detect;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.diagnosis.Engine;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A disk of 10 GB, on a simulated clock. The load fills it only while it is not paused. */
class DiskGuardTest {
    private final Engine engine = new Engine(Configs.of("workload.duration=forever"));
    private final List<Event.Kind> orders = new ArrayList<>();
    private double free = 10e9;

    private void run(IntToDoubleFunction takenInSecond) {
        for (int second = 0; second < 1000 && engine.controlState().stop() == null; second++) {
            free -= engine.controlState().isPaused() ? 0 : takenInSecond.applyAsDouble(second);
            if (second % 5 == 0) {
                Sample sample = new Sample(
                        "disk",
                        Simulation.START.plusSeconds(second),
                        List.of(new Reading(Metric.DISK_FREE_BYTES.of("data"), free)));
                engine.advance(List.of(sample)).events().stream()
                        .map(Event::kind)
                        .filter(LoadControlState.KINDS::contains)
                        .forEach(orders::add);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {11e6, 100e6, 400e6})
    void aLoadIsStoppedInTimeHoweverFastItWrites(double bytesASecond) {
        run(second -> bytesASecond);
        assertThat(orders).endsWith(Event.Kind.PAUSED, Event.Kind.STOP_ORDERED);
        assertThat(free).isBetween(128e6, 400e6 + 15 * bytesASecond);
    }

    @Test
    void aBurstCostsAtMostAPause() {
        run(second -> second > 100 && second <= 110 ? 450e6 : 1e3);
        assertThat(orders).containsExactly(Event.Kind.PAUSED, Event.Kind.UNPAUSED);
    }

    @Test
    void sizesThatComeInOneByOneAreNoPace() {
        Engine capped = new Engine(
                Configs.of("target.url=postgres://localhost/test", "target.diskCapacity=3GB", "sampling.interval=1s"));
        List<Reading> known = new ArrayList<>();
        for (Metric part : List.of(Metric.DATABASE_SIZE_BYTES, Metric.WAL_SIZE_BYTES, Metric.OTHER_DATABASES_BYTES)) {
            known.add(new Reading(part.of(), 0.8e9));
            capped.advance(
                    List.of(new Sample("server", Simulation.START.plusSeconds(known.size()), List.copyOf(known))));
        }
        assertThat(capped.controlState().isPaused()).isFalse();
    }

    @Test
    void oneLargeFileIsNoPace() {
        run(second -> second == 100 ? 9e9 : 1e3);
        assertThat(orders).isEmpty();
    }
}
