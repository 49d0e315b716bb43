package io.pgsoak.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.experiment.SlowdownCause.Cost;
import org.junit.jupiter.api.Test;

class SlowdownCauseTest {
    private static final Cost FIRST = new Cost(1000, 200, 10, 0.2);

    @Test
    void theCacheIsBlamedOnlyWhereReadsTookTheTime() {
        assertThat(SlowdownCause.explain(FIRST, new Cost(800, 200, 14, 0.34)))
                .contains("for 14 against 10", "Reads are 90% of the extra time", "outgrown the cache");
        assertThat(SlowdownCause.explain(FIRST, new Cost(800, 200, 10, 0.34))).contains("the disk was slower");
        assertThat(SlowdownCause.explain(FIRST, new Cost(800, 260, 14, 0.2))).contains("does more work");
        assertThat(SlowdownCause.explain(FIRST, new Cost(800, 200, 14, 0.2))).contains("Neither explains");
    }

    @Test
    void withoutALossThereIsNoCause() {
        assertThat(SlowdownCause.explain(FIRST, new Cost(990, 205, 10.2, 0.2))).isEmpty();
        assertThat(SlowdownCause.explain(FIRST, new Cost(1000, 200, 14, 0.2))).endsWith("against 20%.");
    }
}
