package io.pgsoak.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.pgsoak.model.SoakException;
import io.pgsoak.testing.Configs;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    @Test
    void theLastLineThatAppliesSetsTheRate() {
        ScheduleConfig schedule = Configs.of(
                        "schedule=[{ramp: [100, 200], for: 10s}, {rate: 900, at: 5s, for: 2s, every: 1m}, {rate: 7, at: 2m, for: 1s}]")
                .schedule();
        assertThat(LongStream.of(0, 4, 5, 6, 7, 9, 10, 64, 65, 67, 120, 121)
                        .mapToDouble(second -> schedule.rateAt(second, -1))
                        .toArray())
                .containsExactly(new double[] {105, 145, 900, 900, 175, 195, 200, 200, 900, 200, 7, 200}, within(1e-9));
    }

    @Test
    void aRampMayBeginAndEndAtNothing() {
        ScheduleConfig schedule = Configs.of(
                        "schedule=[{ramp: [0, 100], for: 10s}, {ramp: [100, 0], at: 1m, for: 10s}]")
                .schedule();

        assertThat(schedule.rateAt(0, -1)).isCloseTo(5, within(0.01));
        assertThat(schedule.rateAt(70, -1)).isEqualTo(LoadConfig.MIN_RATE);
        assertThat(schedule.lastStart()).hasMinutes(1);
    }

    @Test
    void aCurveComesBackToItsFirstPoint() {
        Config config = Configs.of("schedule=[{curve: [100, 500], every: 1d}]");
        assertThat(LongStream.of(0, 21_600, 43_200, 64_800, 86_400 * 7)
                        .mapToDouble(second -> config.schedule().rateAt(second, -1))
                        .toArray())
                .containsExactly(new double[] {100, 300, 500, 300, 100}, within(0.01));
        assertThat(config.load().rate()).isCloseTo(100, within(0.01));
    }

    @Test
    void whatIsRunIsNotStoredAndAResumedRunTakesItFromThePresent() {
        Config first = Configs.of(
                "schedule=[{rate: 5}, {command: 'dump -p hunter2'}, {sql: \"ALTER ROLE x PASSWORD 'hunter2'\"}]");
        assertThat(first.masked().toString()).doesNotContain("hunter2");
        assertThat(first.schedule().actions())
                .extracting(ActionLine::describe)
                .noneMatch(text -> text.contains("hunter2"));
        Config resumed = Configs.of("schedule=[{command: other}, {rate: 9}]").resuming(first.masked());
        assertThat(resumed.schedule().rateAt(1, -1)).isEqualTo(5);
        assertThat(resumed.schedule().actions()).extracting(ActionLine::text).containsExactly("other");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            [{at: 1s}]                                | Line 1 of the schedule does nothing
            [{rate: 5}, {rate: 5, sql: x}]            | Line 2 of the schedule does several things
            [{rate: 5, until: 1h}]                    | cannot have the key 'until'
            [{rate: 5, at: 1h}]                       | only a part of the run
            [{ramp: [1, 2]}]                          | schedule[1].for cannot be empty
            [{ramp: [1, 2, 3], for: 1m}]              | schedule[1].ramp cannot be '[1,2,3]'
            [{curve: [1, -1], every: 1m}]             | schedule[1].curve cannot be '[1,-1]'
            [{rate: 5, for: 2m, every: 1m}]           | schedule[1].for cannot be '2m'
            [{sql: x, undo: y}]                       | schedule[1].for cannot be empty
            [{drill: held-snapshot, at: 1500ms}]      | schedule[1].at cannot be '1500ms'
            [5]                                       | schedule cannot be a list
            """)
    void aMistakeIsNamed(String lines, String problem) {
        assertThatThrownBy(() -> Configs.of("schedule=" + lines))
                .isInstanceOf(SoakException.class)
                .hasMessageContaining(problem);
    }
}
