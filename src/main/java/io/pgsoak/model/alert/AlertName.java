package io.pgsoak.model.alert;

import io.pgsoak.model.Labelled;

/** What can be wrong. The labels are stored and served, so they may never change. */
public enum AlertName implements Labelled {
    TARGET_DOWN,
    HORIZON_HELD,
    VACUUM_BEHIND,
    BLOAT_GROWING,
    WRAPAROUND_RISK,
    CHECKPOINTS_FORCED,
    WAL_RETAINED,
    DISK_FILLING,
    CHECKPOINT_STALL,
    THROUGHPUT_STALL,
    THROUGHPUT_VARIANCE,
    THROUGHPUT_SHIFT,
    THROUGHPUT_DECAY,
    RATE_NOT_MET,
    ERRORS_RISING,
    DATA_INCONSISTENT,
    COMMITS_LOST,
    MEMORY_GROWING,
    DRIVER_SATURATED,
    DRIVER_LOST
}
