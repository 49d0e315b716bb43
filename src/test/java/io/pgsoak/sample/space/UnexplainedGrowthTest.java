package io.pgsoak.sample.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnexplainedGrowthTest {
    /** An hour of an index that grows by 40 kB a second, beside 100 writes a second to a table with rows of 200 bytes. */
    @ParameterizedTest
    @CsvSource({
        "level rows,                             300,    0,   0.99, 1",
        "only added to,                          0,      100, 0,    0.01",
        "only added to and with heavier rows,    100000, 100, 0,    0.01",
        "half of the writes replace rows,        0,      50,  0,    0.05",
        "a few rows survive and it keeps all,    0,      1,   0.7,  1"
    })
    void onlyGrowthBeyondItsTablesCounts(String what, double rows, double addedASecond, double least, double most) {
        UnexplainedGrowth growth = new UnexplainedGrowth(0);
        for (int second = 0; second <= 3600; second += 5) {
            double live = rows + addedASecond * second;
            growth.add(8192 + 40_000.0 * second, live, 8192 + 200 * live, 500, 5);
        }
        assertThat(growth.bytes() / (40_000.0 * 3600)).as(what).isBetween(least, most);
    }

    @Test
    void aQueueThatFillsAndEmptiesExplainsNoMoreThanItsPeak() {
        UnexplainedGrowth growth = new UnexplainedGrowth(0);
        for (int second = 0; second <= 3600; second += 5) {
            growth.add(1e5 + 40_000.0 * second, second % 50, 0, 500, 5);
        }
        assertThat(growth.bytes()).isCloseTo(40_000.0 * 3600, withinPercentage(3));
    }
}
