package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Tick;
import io.pgsoak.os.Uptime;
import io.pgsoak.sample.server.ForeignLoad;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TickerTest {
    private final List<EngineInput> inputs = new CopyOnWriteArrayList<>();
    private volatile Duration wallAhead = Duration.ZERO;
    private volatile Duration uptimeAhead = Duration.ZERO;

    @ParameterizedTest
    @CsvSource({
        "PT8H, PT8H, PT0S, ahead, 28800",
        "PT8H, PT0S, PT0S, ahead, 0",
        "PT8H, PT0S, PT10M, ahead, 28800",
        "PT-1H, PT0S, PT10M, back, 0",
        "P400D, PT0S, PT10M, ahead, 0"
    })
    void aStepOfTheWallClockIsAnEventAndCostsNoSecondOfLoad(
            Duration step, Duration suspended, Duration lasting, String subject, long skipped) {
        RunClock timeline = new RunClock(
                () -> Instant.now().plus(wallAhead), () -> Uptime.now().plus(uptimeAhead), Instant.EPOCH);
        Instant start = timeline.now().truncatedTo(ChronoUnit.SECONDS);
        wallAhead = step;
        uptimeAhead = suspended;
        new Ticker(
                        timeline,
                        new ForeignLoad(),
                        start,
                        Duration.ofSeconds(3),
                        () -> LoadControlState.initial(null),
                        () -> false,
                        inputs::add,
                        (second, done) -> uptimeAhead = done == 0 ? suspended : suspended.plus(lasting))
                .run();

        List<Event> events = inputs.stream()
                .filter(Event.class::isInstance)
                .map(Event.class::cast)
                .toList();
        assertThat(events)
                .filteredOn(event -> event.kind() == Event.Kind.CLOCK_STEPPED)
                .extracting(Event::subject)
                .containsExactly(subject);
        assertThat(events.stream()
                        .filter(event -> event.subject().equals("clock_stepped"))
                        .mapToLong(gap -> Duration.between(gap.at(), gap.end()).toSeconds())
                        .sum())
                .isEqualTo(skipped);
        assertThat(inputs.stream().filter(Tick.class::isInstance).map(EngineInput::at))
                .hasSize(3)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(timeline.now()).isCloseTo(Instant.now().plusSeconds(skipped), within(1, ChronoUnit.MINUTES));
    }
}
