package io.pgsoak.model;

/** What can be wrong. */
public enum AlertName implements Labelled {
    THROUGHPUT_VARIANCE,
    THROUGHPUT_STALL,
    VACUUM_BEHIND,
    TARGET_DOWN
}
