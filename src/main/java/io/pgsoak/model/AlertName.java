package io.pgsoak.model;

/**
 * What can be wrong, from cause to effect: an alert can follow only from one before it. The labels are stored and served,
 * so they may never change.
 */
public enum AlertName implements Labelled {
    DATA_INCONSISTENT(Topic.SERVICE),
    COMMITS_LOST(Topic.SERVICE),
    MEMORY_GROWING(Topic.SERVICE),
    DRIVER_SATURATED(Topic.DRIVER),
    DRIVER_LOST(Topic.DRIVER),
    TARGET_DOWN(Topic.SERVICE),
    COUNTER_RUNNING_OUT(Topic.COUNTERS),
    CONNECTIONS_EXPIRE_TOGETHER(Topic.SERVICE),
    ERRORS_RISING(Topic.SERVICE),
    HORIZON_HELD(Topic.BLOAT),
    VACUUM_BEHIND(Topic.BLOAT),
    BLOAT_GROWING(Topic.BLOAT),
    HOT_UPDATES_LOST(Topic.STATEMENTS),
    WRAPAROUND_RISK(Topic.FREEZING),
    WAL_RETAINED(Topic.WAL),
    DECODING_SPILLS(Topic.WAL),
    CHECKPOINTS_FORCED(Topic.WAL),
    STANDBY_LAGGING(Topic.REPLICATION),
    DISK_FILLING(Topic.DISK),
    STATEMENT_SLOWER(Topic.STATEMENTS),
    CHECKPOINT_STALL(Topic.THROUGHPUT),
    RATE_NOT_MET(Topic.THROUGHPUT),
    THROUGHPUT_SHIFT(Topic.THROUGHPUT),
    THROUGHPUT_DECAY(Topic.THROUGHPUT),
    THROUGHPUT_VARIANCE(Topic.THROUGHPUT),
    THROUGHPUT_STALL(Topic.THROUGHPUT),
    LATENCY_RISING(Topic.THROUGHPUT);

    /** What an alert is about. */
    public enum Topic {
        SERVICE,
        DRIVER,
        BLOAT,
        FREEZING,
        WAL,
        REPLICATION,
        DISK,
        COUNTERS,
        STATEMENTS,
        THROUGHPUT
    }

    private final Topic topic;

    AlertName(Topic topic) {
        this.topic = topic;
    }

    public Topic topic() {
        return topic;
    }

    /** Whether a cluster has it for each node, and not for the whole. */
    public boolean isOfANode() {
        return topic == Topic.BLOAT || topic == Topic.FREEZING || topic == Topic.WAL || topic == Topic.REPLICATION;
    }
}
