package io.pgsoak.experiment.drill;

import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.run.fault.DrillScript;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The drills that bring an application of their own, in a {@link DrillScript} of their name. Each has a healthy twin. */
final class ApplicationDrills {
    private ApplicationDrills() {}

    static List<Drill> all() {
        return Stream.of(
                        withTwin(
                                "plan-change",
                                20,
                                2,
                                "An ANALYZE gets a column wrong, and a lookup becomes a scan.",
                                "The ANALYZE gets it right.",
                                slower(Cause.PLAN_CHANGE)),
                        withTwin(
                                "queue-head",
                                30,
                                2,
                                "A snapshot is held, and each fetch from a queue walks its dead entries.",
                                "The transaction holds no snapshot.",
                                slower(Cause.DEAD_INDEX_ENTRIES).leadingTo(Cause.OPEN_TRANSACTION, Cause.BLOAT)),
                        withTwin(
                                "planner-dead-ends",
                                20,
                                2,
                                "A queue is not vacuumed, and the planner walks the dead end of its index.",
                                "It is vacuumed.",
                                slower(Cause.DEAD_INDEX_ENTRIES).leadingTo(Cause.AUTOVACUUM_DISABLED, Cause.BLOAT)),
                        withTwin(
                                "retention-stops",
                                10,
                                2,
                                "Old rows are no longer deleted, and a scan grows with its table.",
                                "They are deleted.",
                                slower(Cause.TABLE_GROWTH).leadingTo(Cause.LIVE_GROWTH)),
                        withTwin(
                                "bloated-scan",
                                10,
                                2,
                                "A small table that is scanned whole is not vacuumed.",
                                "It is vacuumed.",
                                slower(Cause.BLOAT).leadingTo(Cause.AUTOVACUUM_DISABLED)),
                        withTwin(
                                "gin-pending-list",
                                10,
                                2,
                                "A GIN index's pending list grows, and each search reads it.",
                                "The list stays short.",
                                slower(Cause.GIN_PENDING_LIST)),
                        withTwin(
                                "unsummarized-brin",
                                10,
                                2,
                                "New pages get no summary in a BRIN index, and each search reads them.",
                                "Vacuum summarizes them.",
                                slower(Cause.BRIN_UNSUMMARIZED)),
                        withTwin(
                                "hot-updates-lost",
                                30,
                                2,
                                "A column that is updated gets an index.",
                                "Another column gets one.",
                                Expectation.of(Cause.HOT_UPDATES_LOST, AlertName.HOT_UPDATES_LOST)),
                        withTwin(
                                "integer-overflow",
                                30,
                                2,
                                "A bigint key nears the limit of an integer column that refers to it.",
                                "That column is a bigint too.",
                                Expectation.of(Cause.SEQUENCE, AlertName.COUNTER_RUNNING_OUT)),
                        withTwin(
                                "multixact-members",
                                50,
                                2,
                                "Eighty transactions share a lock on the row that each insert refers to.",
                                "Two do.",
                                Expectation.of(Cause.MULTIXACT_MEMBERS, AlertName.COUNTER_RUNNING_OUT)
                                        .leadingTo(Cause.PREPARED_TRANSACTION)),
                        withTwin(
                                "toast-ids",
                                40,
                                2,
                                "Each row begins to put eighty values into TOAST.",
                                "They stay in the row.",
                                Expectation.of(Cause.TOAST_IDS, AlertName.COUNTER_RUNNING_OUT)),
                        withTwin(
                                "subtransactions",
                                5,
                                2,
                                "A long transaction has 70 subtransactions, and every snapshot overflows.",
                                "It has 10.",
                                slowdown(Cause.SUBTRANSACTIONS).leadingTo(Cause.OPEN_TRANSACTION)),
                        withTwin(
                                "multixact-cache",
                                20,
                                2,
                                "Forty long transactions share locks on all rows that the load locks too.",
                                "One does.",
                                slowdown(Cause.MULTIXACT)
                                        .leadingTo(Cause.MULTIXACT_MEMBERS, Cause.PREPARED_TRANSACTION)),
                        withTwin(
                                "lock-manager",
                                15,
                                6,
                                "A table gets 200 partitions, and a query locks them all.",
                                "It gets two.",
                                slowdown(Cause.LOCK_MANAGER)),
                        withTwin(
                                "notify-lock",
                                40,
                                12,
                                "A trigger begins to notify, on a server whose flushes take 40 ms.",
                                "The trigger does not notify.",
                                slowdown(Cause.NOTIFY_LOCK)),
                        withTwin(
                                "hot-row",
                                40,
                                8,
                                "A trigger begins to count every order in one row.",
                                "It counts them in a thousand.",
                                slowdown(Cause.HOT_ROW)),
                        withTwin(
                                "freeze-blocks-ddl",
                                40,
                                2,
                                "A migration queues behind a slow vacuum to prevent wraparound.",
                                "The vacuum is quick.",
                                Expectation.of(
                                                Cause.FREEZE_BLOCKS_DDL,
                                                AlertName.THROUGHPUT_STALL,
                                                AlertName.THROUGHPUT_SHIFT)
                                        .leadingTo(Cause.COST_THROTTLED, Cause.OPEN_TRANSACTION)),
                        withTwin(
                                "vacuum-truncate",
                                40,
                                2,
                                "A vacuum hangs while it truncates a table.",
                                "It truncates it at once.",
                                Expectation.of(Cause.VACUUM_TRUNCATE, AlertName.THROUGHPUT_STALL)
                                        .leadingTo(Cause.OPEN_TRANSACTION)),
                        withTwin(
                                "stuck-listener",
                                20,
                                2,
                                "A listener stops reading its notifications, and so holds a snapshot.",
                                "It listens to another channel.",
                                Expectation.of(Cause.OPEN_TRANSACTION, AlertName.HORIZON_HELD, AlertName.VACUUM_BEHIND)
                                        .leadingTo(Cause.BLOAT, Cause.DEAD_INDEX_ENTRIES)),
                        withTwin(
                                "catalog-bloat",
                                20,
                                2,
                                "Temporary tables churn the catalogs, which an idle logical slot holds.",
                                "There is no slot.",
                                Expectation.of(Cause.REPLICATION_SLOT, AlertName.HORIZON_HELD, AlertName.VACUUM_BEHIND)
                                        .leadingTo(Cause.BLOAT)),
                        withTwin(
                                "decoding-spills",
                                2,
                                2,
                                "Transactions no longer fit in logical_decoding_work_mem.",
                                "They fit.",
                                Expectation.of(Cause.LOGICAL_DECODING, AlertName.DECODING_SPILLS)),
                        withTwin(
                                "backend-memory",
                                30,
                                12,
                                "Twelve sessions prepare ever more statements.",
                                "They deallocate them.",
                                Expectation.of(Cause.UNKNOWN, AlertName.MEMORY_GROWING)
                                        .allowing(3)),
                        withTwin(
                                "slow-flush",
                                60,
                                4,
                                "Each flush of the WAL takes 100 ms.",
                                "It takes 1 ms.",
                                slowdown(Cause.WAL_FLUSH)),
                        withTwin(
                                "slow-reads",
                                10,
                                4,
                                "A table's pages must come from the disk, and no longer from the kernel's cache.",
                                "They stay there.",
                                slowdown(Cause.DISK_IO)),
                        withTwin(
                                "cache-outgrown",
                                10,
                                4,
                                "A table that is read at random grows to five times the cache.",
                                "It grows, and still fits.",
                                slower(Cause.CACHE_OUTGROWN)),
                        withTwin(
                                "checkpoint-stall",
                                null,
                                1,
                                "After each checkpoint, every page that is touched is compressed into the WAL.",
                                "No page is logged whole.",
                                Expectation.of(Cause.CHECKPOINT, AlertName.CHECKPOINT_STALL)
                                        .allowing(4)),
                        withTwin(
                                "slow-decay",
                                null,
                                1,
                                "A scan grows little by little, under a load that goes as fast as it can.",
                                "The table stays level.",
                                Expectation.of(Cause.TABLE_GROWTH, AlertName.THROUGHPUT_DECAY)
                                        .allowing(6)))
                .flatMap(List::stream)
                .toList();
    }

    private static List<Drill> withTwin(
            String name, @Nullable Integer rate, int clients, String fault, String twin, Expectation expected) {
        DrillScript script = DrillScript.of(name);
        DrillLoad load = new DrillLoad(DrillLoad.Source.TPCC, rate, false, clients, script);
        return List.of(
                new Drill(name, fault, load, script.fault(), expected),
                new Drill(name + "-twin", twin, load, script.twin(), null));
    }

    private static Expectation slower(Cause cause) {
        return Expectation.of(cause, AlertName.STATEMENT_SLOWER);
    }

    /** Which alert comes first depends on how much is lost, and on whether pgsoak drives the load. */
    private static Expectation slowdown(Cause cause) {
        return Expectation.of(
                cause,
                AlertName.STATEMENT_SLOWER,
                AlertName.LATENCY_RISING,
                AlertName.RATE_NOT_MET,
                AlertName.THROUGHPUT_SHIFT);
    }
}
