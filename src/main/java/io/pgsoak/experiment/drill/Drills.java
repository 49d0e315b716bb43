package io.pgsoak.experiment.drill;

import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.run.fault.ConnectionPool;
import io.pgsoak.run.fault.Fault;
import io.pgsoak.run.fault.Faults;
import io.pgsoak.run.fault.ReplicationFaults;
import io.pgsoak.run.fault.VacuumFaults;
import java.util.List;
import java.util.stream.Stream;

/** Every drill. */
final class Drills {
    private static final DrillLoad LIGHT = DrillLoad.tpcc(50);
    private static final DrillLoad FLAT_OUT = DrillLoad.tpcc(null);

    private Drills() {}

    static List<Drill> all() {
        return Stream.concat(underStandardLoads().stream(), ApplicationDrills.all().stream())
                .toList();
    }

    private static List<Drill> underStandardLoads() {
        return List.of(
                fault(
                        "held-snapshot",
                        "A session takes a snapshot and sits idle.",
                        Faults.HELD_SNAPSHOT,
                        horizon(Cause.OPEN_TRANSACTION)),
                fault(
                        "prepared-transaction",
                        "A transaction is prepared and never committed.",
                        VacuumFaults.preparedTransaction(),
                        horizon(Cause.PREPARED_TRANSACTION)),
                fault(
                        "slot-xmin",
                        "A standby shuts down, and its slot keeps an old xmin.",
                        ReplicationFaults.abandonedStandby(),
                        horizon(Cause.REPLICATION_SLOT)),
                fault(
                        "standby-feedback",
                        "A session holds a snapshot on a standby that sends feedback.",
                        ReplicationFaults.standbyFeedback(),
                        horizon(Cause.STANDBY_FEEDBACK)),
                fault(
                        "autovacuum-off",
                        "Autovacuum is turned off for the server.",
                        Faults.AUTOVACUUM_OFF,
                        vacuum(Cause.AUTOVACUUM_DISABLED)),
                fault(
                        "table-autovacuum-off",
                        "Autovacuum is turned off for a busy table.",
                        Faults.TABLE_AUTOVACUUM_OFF,
                        vacuum(Cause.AUTOVACUUM_DISABLED)),
                fault(
                        "cost-throttling",
                        "Autovacuum gets a cost limit of 10 and a delay of 100 ms.",
                        Faults.COST_THROTTLING,
                        vacuum(Cause.COST_THROTTLED)
                                .leadingTo(Cause.BLOAT, Cause.DEAD_INDEX_ENTRIES, Cause.WORKERS_BUSY)),
                fault(
                        "busy-workers",
                        "The only autovacuum worker is stuck on another table.",
                        VacuumFaults.busyWorkers(),
                        vacuum(Cause.WORKERS_BUSY)),
                fault(
                        "conflicting-lock",
                        "An idle session holds the lock that vacuum needs.",
                        Faults.CONFLICTING_LOCK,
                        vacuum(Cause.LOCK_CONFLICT)),
                fault(
                        "high-threshold",
                        "A busy table gets a vacuum scale factor of 50.",
                        Faults.HIGH_THRESHOLD,
                        vacuum(Cause.THRESHOLD_TOO_HIGH)),
                fault(
                        "long-nap",
                        "autovacuum_naptime is an hour.",
                        Faults.LONG_NAPTIME,
                        vacuum(Cause.NAPTIME_TOO_LONG)),
                fault(
                        "small-memory",
                        "Vacuum gets so little memory that it reads a large index many times.",
                        VacuumFaults.smallMemory(),
                        vacuum(Cause.MEMORY_TOO_SMALL)),
                fault(
                        "slow-freezing",
                        "Autovacuum is throttled while transaction ids go fast.",
                        VacuumFaults.slowFreezing(),
                        Expectation.of(Cause.COST_THROTTLED, AlertName.WRAPAROUND_RISK)
                                .leadingTo(Cause.WORKERS_BUSY)),
                fault(
                        "slot-wal",
                        "A slot that nobody reads retains WAL.",
                        ReplicationFaults.unreadSlot(),
                        Expectation.of(Cause.REPLICATION_SLOT, AlertName.WAL_RETAINED)),
                fault(
                        "failing-archiver",
                        "The archive command begins to fail.",
                        Faults.FAILING_ARCHIVER,
                        Expectation.of(Cause.ARCHIVER_FAILING, AlertName.WAL_RETAINED)),
                fault(
                        "small-wal",
                        "max_wal_size is cut to 32 MB.",
                        Faults.SMALL_WAL,
                        Expectation.of(Cause.MAX_WAL_SIZE, AlertName.CHECKPOINTS_FORCED)
                                .leadingTo(Cause.CHECKPOINT)),
                fault(
                        "stalled-standby",
                        "The synchronous standby is frozen.",
                        ReplicationFaults.stalledStandby(),
                        Expectation.of(Cause.SYNC_REPLICATION, AlertName.THROUGHPUT_STALL)),
                fault(
                        "paused-replay",
                        "A standby receives WAL, and replays none.",
                        ReplicationFaults.pausedReplay(true),
                        Expectation.of(Cause.SLOW_REPLAY, AlertName.STANDBY_LAGGING)),
                fault(
                        "connection-storm",
                        "A pool's connections all expire together, every 15 s.",
                        ConnectionPool.expiring(true),
                        Expectation.of(Cause.CONNECTION_STORM, AlertName.CONNECTIONS_EXPIRE_TOGETHER)),
                fault(
                        "blocking-lock",
                        "A session locks the table that the load needs most.",
                        Faults.BLOCKING_LOCK,
                        Expectation.of(Cause.LOCK_WAIT, AlertName.THROUGHPUT_STALL)
                                .leadingTo(Cause.OPEN_TRANSACTION)),
                fault(
                        "frozen-server",
                        "Every process of the server is stopped.",
                        Faults.frozenServer(),
                        Expectation.of(Cause.SERVER_UNRESPONSIVE, AlertName.THROUGHPUT_STALL, AlertName.TARGET_DOWN)),
                new Drill(
                        "cpu-hog",
                        "Other programs compete for every processor.",
                        FLAT_OUT,
                        Faults.cpuHog(),
                        Expectation.of(
                                Cause.HOST_CPU,
                                AlertName.THROUGHPUT_SHIFT,
                                AlertName.THROUGHPUT_VARIANCE,
                                AlertName.RATE_NOT_MET)),
                control("flat-out", "The load goes as fast as it can.", FLAT_OUT, Faults.NOTHING),
                control("fixed-rate", "The load keeps to 100 tps.", DrillLoad.tpcc(100), Faults.NOTHING),
                control("low-rate", "The load keeps to 5 tps.", DrillLoad.tpcc(5), Faults.NOTHING),
                control(
                        "standard-growth",
                        "TPC-C keeps its old orders, so the data grows.",
                        new DrillLoad(DrillLoad.Source.TPCC, 100, true),
                        Faults.NOTHING),
                control(
                        "watch-only",
                        "pgbench drives the load, and pgsoak only watches.",
                        new DrillLoad(DrillLoad.Source.PGBENCH, 100, false),
                        Faults.NOTHING),
                control(
                        "timely-freezing",
                        "Transaction ids go fast, and freezing keeps up.",
                        LIGHT,
                        VacuumFaults.timelyFreezing()),
                control(
                        "idle-transaction",
                        "A session sits in a transaction that holds nothing.",
                        LIGHT,
                        Faults.IDLE_TRANSACTION),
                control(
                        "logical-slot",
                        "A logical slot appears, and keeps up.",
                        LIGHT,
                        ReplicationFaults.liveLogicalSlot()),
                control("paused-replay-twin", "A standby keeps up.", LIGHT, ReplicationFaults.pausedReplay(false)),
                control(
                        "connection-storm-twin",
                        "A pool's connections expire one by one.",
                        LIGHT,
                        ConnectionPool.expiring(false)),
                control("statistics-reset", "The server's statistics are reset.", LIGHT, Faults.resetStatistics()));
    }

    private static Drill fault(String name, String explanation, Fault fault, Expectation expected) {
        return new Drill(name, explanation, LIGHT, fault, expected);
    }

    private static Drill control(String name, String explanation, DrillLoad drillLoad, Fault harmless) {
        return new Drill(name, explanation, drillLoad, harmless, null);
    }

    private static Expectation horizon(Cause cause) {
        return Expectation.of(cause, AlertName.HORIZON_HELD, AlertName.VACUUM_BEHIND)
                .leadingTo(Cause.BLOAT, Cause.DEAD_INDEX_ENTRIES);
    }

    private static Expectation vacuum(Cause cause) {
        return Expectation.of(cause, AlertName.VACUUM_BEHIND).leadingTo(Cause.BLOAT, Cause.DEAD_INDEX_ENTRIES);
    }
}
