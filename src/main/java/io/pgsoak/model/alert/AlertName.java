package io.pgsoak.model.alert;

import io.pgsoak.model.Labelled;

/** What can be wrong. */
public enum AlertName implements Labelled {
    THROUGHPUT_VARIANCE,
    THROUGHPUT_STALL,
    VACUUM_BEHIND,
    TARGET_DOWN
}
