package io.pgsoak.model;

/** Why an alert fired. The labels are stored and served, so they may never change. */
public enum Cause implements Labelled {
    OPEN_TRANSACTION,
    PREPARED_TRANSACTION,
    REPLICATION_SLOT,
    STANDBY_FEEDBACK,
    AUTOVACUUM_DISABLED,
    COST_THROTTLED,
    WORKERS_BUSY,
    LOCK_CONFLICT,
    THRESHOLD_TOO_HIGH,
    NAPTIME_TOO_LONG,
    MEMORY_TOO_SMALL,
    CHECKPOINT,
    LOCK_WAIT,
    WAL_FLUSH,
    SYNC_REPLICATION,
    DISK_IO,
    BLOAT,
    CACHE_OUTGROWN,
    HOST_CPU,
    DRIVER_PAUSE,
    SERVER_UNRESPONSIVE,
    AUTHENTICATION_FAILED,
    MAX_WAL_SIZE,
    ARCHIVER_FAILING,
    LIVE_GROWTH,
    POOL_WAIT,
    STATISTICS_RESET,
    PLAN_CHANGE,
    DEAD_INDEX_ENTRIES,
    TABLE_GROWTH,
    GIN_PENDING_LIST,
    BRIN_UNSUMMARIZED,
    HOT_UPDATES_LOST,
    SEQUENCE,
    MULTIXACT_MEMBERS,
    TOAST_IDS,
    SUBTRANSACTIONS,
    MULTIXACT,
    LOCK_MANAGER,
    NOTIFY_LOCK,
    HOT_ROW,
    VACUUM_TRUNCATE,
    FREEZE_BLOCKS_DDL,
    CONNECTION_STORM,
    LOGICAL_DECODING,
    SLOW_REPLAY,
    /** The evidence does not single one out. */
    UNKNOWN;

    /** Whether sessions get in each other's way, so that more clients would only wait longer. */
    public boolean isContention() {
        return switch (this) {
            case SUBTRANSACTIONS,
                    MULTIXACT,
                    LOCK_MANAGER,
                    NOTIFY_LOCK,
                    HOT_ROW,
                    LOCK_WAIT,
                    VACUUM_TRUNCATE,
                    FREEZE_BLOCKS_DDL -> true;
            default -> false;
        };
    }
}
