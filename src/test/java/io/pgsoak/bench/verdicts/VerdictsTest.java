package io.pgsoak.bench.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.report.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class VerdictsTest {
    private static final Duration RUN = Duration.ofMinutes(31);
    private static final long HEALTHY = 0;
    private static final long BAD = 1;

    @Test
    void aSeedAlwaysGivesTheSameLoad() {
        for (long seed = 0; seed < 1000; seed++) {
            Load load = Load.draw(seed, RUN);
            assertThat(load.files())
                    .isEqualTo(Load.draw(seed, RUN).files())
                    .isNotEqualTo(Load.draw(seed + 2, RUN).files());
            assertThat(load.faults.isEmpty()).isEqualTo(seed % 2 == 0);
            assertThat(load.shapes).hasSizeBetween(1, 3);
            assertThat(load.rate()).isBetween(3.0, 28.0);
        }
    }

    @Test
    void eightySeedsHaveEveryFaultAndShape() {
        List<Load> loads = LongStream.range(701, 781)
                .mapToObj(seed -> Load.draw(seed, RUN))
                .toList();

        assertThat(loads).flatMap(load -> load.faults.keySet()).contains(Fault.values());
        assertThat(loads).flatMap(load -> load.shapes).contains(Shape.values());
    }

    @Test
    void halfOfFortySeedsHaveALateFaultOrLookAlike() {
        List<Load> loads = LongStream.range(1003, 1043)
                .mapToObj(seed -> Load.draw(seed, RUN))
                .toList();

        assertThat(loads)
                .flatMap(load -> load.faults.keySet())
                .filteredOn(Fault.LATE::contains)
                .containsExactlyInAnyOrderElementsOf(Fault.LATE);
        assertThat(loads).flatMap(load -> load.likenesses.keySet()).containsExactlyInAnyOrderElementsOf(LookAlike.LATE);
    }

    @Test
    void oneWrongOrMissingVerdictMissesATarget() {
        assertThat(withNineRight(result(BAD, "unsustainable")).met()).isTrue();
        assertThat(withNineRight(result(BAD, "inconclusive")).met()).isTrue();
        assertThat(withNineRight(result(BAD, "sustainable")).met()).isFalse();
        assertThat(withNineRight(result(HEALTHY, "unsustainable")).met()).isFalse();
        assertThat(withNineRight(Result.of(truth(BAD), Json.read("{}"))).met()).isFalse();
    }

    @Test
    void aTenthOfTheHealthyMayBeInconclusive() {
        Result undecided = result(HEALTHY, "inconclusive");

        assertThat(withNineRight(undecided).met()).isTrue();
        assertThat(withNineRight(undecided, undecided).render()).contains("(90% must be): 9 of 11, MISSED");
    }

    @Test
    void aFlaggedSeedKeepsItsLabel() {
        Result flagged = Result.of(truth(BAD, "no clear effect"), Json.read("""
                {"verdict": "sustainable",
                 "checks": [{"name": "wal", "status": "ok"}, {"name": "growth", "status": "unknown"}]}
                """));

        assertThat(withNineRight(flagged).render())
                .contains(
                        "bad (FLAGGED: no clear effect)", "| growth unknown | WRONG |", "1 of 1, MISSED", "meant: [1]");
    }

    private static Score withNineRight(Result... others) {
        List<Result> results = new ArrayList<>(Collections.nCopies(9, result(HEALTHY, "sustainable")));
        results.addAll(List.of(others));
        return new Score(results);
    }

    private static Result result(long seed, String verdict) {
        return new Result(truth(seed), verdict, List.of());
    }

    private static Truth truth(long seed, String... flags) {
        return Truth.of(Load.draw(seed, RUN), List.of(), List.of(flags));
    }
}
