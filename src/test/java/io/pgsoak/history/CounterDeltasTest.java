package io.pgsoak.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.SeriesKey;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class CounterDeltasTest {
    private static final SeriesKey KEY = Metric.WAL_RECORDS.of();

    private final CounterDeltas counters = new CounterDeltas();

    private Bucket read(int second, double value, long epoch) {
        return counters.toFrame(
                        new Sample("wal", Instant.ofEpochSecond(second), List.of(new Reading(KEY, value, epoch))))
                .values()
                .get(KEY);
    }

    @Test
    void runningTotalsBecomeIncreasesAndRates() {
        assertThat(read(0, 1000, 0)).isNull();
        Bucket both = read(5, 1500, 0).plus(read(15, 4500, 0));
        assertThat(both.sum()).isEqualTo(3500);
        assertThat(both.min()).isEqualTo(100);
        assertThat(both.max()).isEqualTo(300);
        assertThat(both.mean()).isEqualTo(3500.0 / 15);
    }

    @Test
    void aResetGivesNeitherANegativeRateNorASpike() {
        assertThat(read(0, 1000, 0)).isNull();
        assertThat(read(5, 10, 0)).isNull();
        assertThat(read(10, 30, 0).sum()).isEqualTo(20);
        assertThat(read(15, 9_000_000, 1)).isNull();
        assertThat(read(20, 9_000_001, 1).sum()).isEqualTo(1);
    }
}
