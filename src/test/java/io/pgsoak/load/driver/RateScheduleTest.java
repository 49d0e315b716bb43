package io.pgsoak.load.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RateScheduleTest {
    private static final long SECOND = 1_000_000_000;

    @Test
    void everySecondHasExactlyItsShareEvenAfterAYear() {
        RateSchedule schedule = new RateSchedule(200, 0);
        long year = Duration.ofDays(365).toSeconds();
        assertThat(schedule.skipTo(year * SECOND)).isEqualTo(200 * year);
        Map<Long, Long> perSecond = LongStream.range(0, 2000)
                .map(unused -> schedule.claim() / SECOND)
                .boxed()
                .collect(Collectors.groupingBy(second -> second, Collectors.counting()));
        assertThat(perSecond).hasSize(10).containsKey(year);
        assertThat(perSecond.values()).containsOnly(200L);
    }

    @Test
    void aRateThatVariesGivesEachSecondItsOwnShareAndOwesWhatWasMissed() {
        RateSchedule schedule = new RateSchedule(new RateCurve.Varying(second -> 10 + 100 * (second % 3)), 0);

        Map<Long, Long> perSecond = LongStream.range(0, 660)
                .map(unused -> schedule.claim() / SECOND)
                .boxed()
                .collect(Collectors.groupingBy(second -> second, Collectors.counting()));

        assertThat(perSecond).isEqualTo(Map.of(0L, 10L, 1L, 110L, 2L, 210L, 3L, 10L, 4L, 110L, 5L, 210L));
        assertThat(schedule.skipTo(8 * SECOND)).isEqualTo(120);
    }

    @Test
    void theBacklogIsKeptUpToItsBoundAndWhatIsDroppedIsCounted() {
        RateSchedule schedule = new RateSchedule(100, 0);
        assertThat(schedule.trim(RateSchedule.MAX_BACKLOG_NANOS)).isZero();
        assertThat(schedule.trim(RateSchedule.MAX_BACKLOG_NANOS + 3 * SECOND)).isEqualTo(300);
        assertThat(schedule.claim()).isBetween(3 * SECOND, 3 * SECOND + SECOND / 100);
    }
}
