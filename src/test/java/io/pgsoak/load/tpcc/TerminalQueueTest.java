package io.pgsoak.load.tpcc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgsoak.load.workload.DueTimes;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Terminals on a simulated clock. */
class TerminalQueueTest {
    private static final long SECOND = 1_000_000_000;
    /** The mean keying and think time of the default mix. */
    private static final double CYCLE_SECONDS = 20.99;

    private final TpccRandom tpccRandom = new TpccRandom(new SplittableRandom(1), TpccRandom.Skew.forRun(1), 1);

    private TerminalQueue terminalQueue(int terminals, String... assignments) {
        TpccConfig config = TpccConfig.of(Configs.of(
                Stream.concat(Stream.of("workload.keyingTime=1", "workload.thinkTime=1"), Stream.of(assignments))
                        .toArray(String[]::new)));
        return new TerminalQueue(terminals, config.terminals(), config.weights(), config.rampUp(), tpccRandom);
    }

    /** The transactions in each second, from a server that takes no time. */
    private int[] run(TerminalQueue terminalQueue, int seconds) {
        int[] counts = new int[seconds];
        TerminalQueue.Slot slot = terminalQueue.slot(tpccRandom);
        for (long due = slot.claim(0, 0); due < seconds * SECOND; due = slot.claim(due, 0)) {
            counts[(int) (due / SECOND)]++;
            slot.release(due, true);
        }
        return counts;
    }

    @Test
    void aLargeCrowdIsLevelFromItsFirstSecondAtTheSpecificationsPace() {
        for (int count : run(terminalQueue(200_000), 40)) {
            assertThat((double) count).isCloseTo(200_000 / CYCLE_SECONDS, withinPercentage(4));
        }
    }

    @Test
    void theLoadRisesOverTheRampUp() {
        int[] counts = run(
                terminalQueue(10_000, "workload.rampUp=20s", "workload.keyingTime=0.5", "workload.thinkTime=0.5"), 30);
        double full = 10_000 / (CYCLE_SECONDS / 2);
        assertThat((double) counts[10]).isCloseTo(full * 10.5 / 20, withinPercentage(15));
        assertThat((double) counts[25]).isCloseTo(full, withinPercentage(10));
    }

    @Test
    void noTerminalWaitsForAClientThatWaitsForALaterOne() {
        record Claim(long due, TerminalQueue.Slot slot) {}
        TerminalQueue terminalQueue = terminalQueue(12);
        PriorityQueue<Claim> waiting = new PriorityQueue<>(Comparator.comparingLong(Claim::due));
        Stream.generate(() -> terminalQueue.slot(tpccRandom))
                .limit(4)
                .forEach(slot -> waiting.add(new Claim(slot.claim(0, 0), slot)));
        for (int turn = 0; turn < 5000; turn++) {
            Claim now = waiting.remove();
            now.slot.release(now.due, true);
            long next = now.slot.claim(now.due, 0);
            assertThat(next).isGreaterThanOrEqualTo(now.due);
            waiting.add(new Claim(next, now.slot));
        }
    }

    @Test
    void aPauseLosesNoTerminalAndKeepsTheirDistances() {
        TerminalQueue terminalQueue = terminalQueue(3);
        List<TerminalQueue.Slot> desks =
                Stream.generate(() -> terminalQueue.slot(tpccRandom)).limit(3).toList();
        List<Long> before = desks.stream().map(slot -> slot.claim(0, 0)).toList();
        assertThat(terminalQueue.slot(tpccRandom).claim(0, 0)).isEqualTo(DueTimes.NOTHING);
        desks.forEach(slot -> slot.release(0, false));
        long resumed = 1000 * SECOND;
        assertThat(desks.stream().map(slot -> slot.claim(resumed, resumed) - resumed + before.get(0)))
                .isEqualTo(before);
        assertThat(desks).extracting(TerminalQueue.Slot::terminal).containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    @Tag("long")
    void aThinkingLoadOutlivesPausesRatesAndCutConnectionsAndEndsExactly(@TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        try (LiveSoak soak = new LiveSoak(
                directory,
                "target.url=" + database.url(),
                "workload.terminals=3",
                "workload.keyingTime=0.002",
                "workload.thinkTime=0.002",
                "workload.rampUp=1s",
                "workload.transactions=400")) {
            soak.awaitSeconds(1).command(new OperatorCommand.Pause());
            Await.until(
                    "the clients are gone",
                    () -> database.number(
                                    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'pgsoak load'")
                            == 0);
            soak.command(new OperatorCommand.Resume());
            soak.awaitSeconds(1).command(new OperatorCommand.Rate(1000.0));
            assertThat(database.cut("load")).isEqualTo(2);
            Summary summary = soak.awaitEnd();
            assertThat(summary.transactions()).isEqualTo(400);
            assertThat(summary.dropped()).isZero();
            assertThat(summary.consistency().consistent()).isTrue();
        }
    }
}
