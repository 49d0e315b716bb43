package io.pgsoak.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class LatencyTest {
    @Test
    void theTotalIsTheHistogramsMeanTimesItsCount() {
        SplittableRandom random = new SplittableRandom(1);
        for (int count = 0; count < 200; count++) {
            Histogram micros = new Histogram(Latency.SIGNIFICANT_DIGITS);
            random.doubles(count, -2, 25).forEach(power -> micros.recordValue((long) Math.exp(power)));

            assertThat(Latency.ofMicros(micros).totalSeconds()).isCloseTo(micros.getMean() * count / 1e6, within(1e-6));
        }
    }
}
