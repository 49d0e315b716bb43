package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.CauseContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Tick;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Every cause of low throughput. */
public final class ThroughputCauses {
    /** One that would give the signs of another comes before it. */
    private static final List<Function<SlowPeriodComparison, Optional<Explanation>>> ALL = List.of(
            DriverPause::explain,
            ServerUnresponsive::explain,
            PoolWait::explainStarved,
            StorageCauses::syncReplication,
            ThroughputCauses::contention,
            LockWait::explain,
            AlertCauses::connectionStorm,
            BloatCause::explain,
            AlertCauses::statement,
            HostCpu::explainTaken,
            CheckpointCause::explain,
            StorageCauses::cacheOutgrown,
            StorageCauses::walFlush,
            StorageCauses::diskIo,
            HostCpu::explainExhausted,
            PoolWait::explainFull);

    private ThroughputCauses() {}

    public static Explanation explain(SlowPeriodComparison comparison) {
        return ALL.stream()
                .flatMap(cause -> cause.apply(comparison).stream())
                .findFirst()
                .orElseGet(() -> unknown(comparison));
    }

    /** The causes in which sessions get in each other's way, with no one of them to blame. */
    public static Optional<Explanation> contention(SlowPeriodComparison comparison) {
        return ContentionCauses.notifyLock(comparison)
                .or(() -> ContentionCauses.subtransactions(comparison))
                .or(() -> ContentionCauses.multixact(comparison))
                .or(() -> ContentionCauses.lockManager(comparison))
                .or(() -> ContentionCauses.toastIds(comparison))
                .or(() -> LockWait.explain(comparison).filter(why -> why.cause() == Cause.HOT_ROW));
    }

    public static Optional<Explanation> diskIo(SlowPeriodComparison comparison) {
        return StorageCauses.diskIo(comparison);
    }

    /** Whether a wait, as {@code TYPE:EVENT}, is for a page of a table or an index to be read. */
    public static boolean isRead(String wait) {
        return WaitKind.of(wait) == WaitKind.READ;
    }

    private static Explanation unknown(SlowPeriodComparison comparison) {
        CauseContext context = comparison.context();
        if (context.tick() instanceof Tick.Counted) {
            return Explanation.unknown(
                    "",
                    "This file does not show why. Watch the server during the next run, with 'pgsoak run --workload none'.");
        }
        AggregateInterval slow = comparison.slow();
        return Explanation.unknown(
                slow.keys(Metric.WAIT_SECONDS).stream()
                        .filter(wait -> slow.sum(wait) > 0)
                        .max(Comparator.comparingDouble(slow::sum))
                        .map(wait -> "No cause stands out; the commonest wait was " + wait.subject() + ".")
                        .orElse(""),
                context.recent().sum(Metric.TRANSACTION_ERRORS, comparison.from(), context.now()) >= slow.seconds()
                        ? "Transactions keep failing. The errors check of the summary names the error."
                        : "Read the server's log for that time, and look at the network and at other work on its host.");
    }
}
