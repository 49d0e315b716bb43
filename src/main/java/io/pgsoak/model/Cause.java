package io.pgsoak.model;

/** Why an alert fired. The labels are stored and served, so they may never change. */
public enum Cause implements Labelled {
    OPEN_TRANSACTION("a transaction left open"),
    PREPARED_TRANSACTION("a prepared transaction"),
    REPLICATION_SLOT("a replication slot"),
    STANDBY_FEEDBACK("a standby's feedback"),
    AUTOVACUUM_DISABLED("autovacuum is off"),
    COST_THROTTLED("the cost limit is too low"),
    WORKERS_BUSY("all workers are busy"),
    LOCK_CONFLICT("a conflicting lock"),
    THRESHOLD_TOO_HIGH("the vacuum threshold is too high"),
    NAPTIME_TOO_LONG("the naptime is too long"),
    MEMORY_TOO_SMALL("vacuum has too little memory"),
    CHECKPOINT("a checkpoint"),
    LOCK_WAIT("waits for a lock"),
    WAL_FLUSH("slow WAL flushes"),
    SYNC_REPLICATION("waits for a synchronous standby"),
    DISK_IO("slow disk I/O"),
    BLOAT("bloat"),
    CACHE_OUTGROWN("the data has outgrown the cache"),
    HOST_CPU("the host is short of CPU"),
    DRIVER_PAUSE("pgsoak itself paused"),
    SERVER_UNRESPONSIVE("the server does not answer"),
    AUTHENTICATION_FAILED("the login is refused"),
    MAX_WAL_SIZE("max_wal_size"),
    ARCHIVER_FAILING("the archiver is failing"),
    LIVE_GROWTH("live data is growing"),
    POOL_WAIT("waits for the pool"),
    STATISTICS_RESET("the statistics are being reset"),
    PLAN_CHANGE("its plan changed"),
    DEAD_INDEX_ENTRIES("dead index entries"),
    TABLE_GROWTH("its table has grown"),
    GIN_PENDING_LIST("a GIN pending list"),
    BRIN_UNSUMMARIZED("an unsummarized BRIN index"),
    HOT_UPDATES_LOST("updates are no longer HOT"),
    SEQUENCE("a sequence"),
    MULTIXACT_MEMBERS("multixact members"),
    TOAST_IDS("TOAST ids"),
    SUBTRANSACTIONS("too many subtransactions"),
    MULTIXACT("contention for multixacts"),
    LOCK_MANAGER("contention in the lock manager"),
    NOTIFY_LOCK("the lock that NOTIFY takes"),
    HOT_ROW("contention for one row"),
    VACUUM_TRUNCATE("vacuum truncating a table"),
    FREEZE_BLOCKS_DDL("DDL queued behind a freeze"),
    CONNECTION_STORM("a storm of connections"),
    LOGICAL_DECODING("logical decoding"),
    SLOW_REPLAY("slow replay"),
    /** The evidence does not single one out. */
    UNKNOWN("not known");

    private final String words;

    Cause(String words) {
        this.words = words;
    }

    /** As a headline has it. */
    public String words() {
        return words;
    }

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
