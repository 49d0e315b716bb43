package io.pgsoak.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is measured, in base units. A metric's label names its series in the store and on the API and,
 * after {@code pgsoak_}, in Prometheus, so it may never change.
 */
@SuppressWarnings("ImmutableEnumChecker") // List.of and SeriesKey are immutable.
public enum Metric implements Labelled {
    THROUGHPUT_TPS(Kind.GAUGE, "Transactions finished in the last second"),
    RATE_SCHEDULED_TPS(Kind.GAUGE, "The rate that the schedule asked for in the last second"),
    THROUGHPUT_VARIATION_RATIO(Kind.GAUGE, "Coefficient of variation of the throughput over the alert window"),
    TRANSACTIONS(Kind.COUNTER, "Transactions that committed, or rolled back by design", "type", "outcome"),
    TRANSACTION_ERRORS(Kind.COUNTER, "Transactions that failed", "type"),
    TRANSACTIONS_UNKNOWN(
            Kind.COUNTER, "Transactions that were sent but never answered, and so may or may not have committed"),
    TRANSACTION_RETRIES(Kind.COUNTER, "Attempts repeated after a deadlock or a serialization failure", "type"),
    TRANSACTIONS_DROPPED(
            Kind.COUNTER, "Due transactions that were never started, because the server was too far behind"),
    TRANSACTION_LATENCY_SECONDS(Kind.LATENCY, "Time from when a transaction was due until it finished", "type"),
    TRANSACTION_SERVICE_SECONDS(Kind.LATENCY, "Time from when a transaction was sent until it finished"),
    ROWS_WRITTEN(Kind.COUNTER, "Rows that the load has committed, where the workload counts them", "type"),
    ZERO_SECONDS(Kind.COUNTER, "Seconds in which no transaction finished"),
    LONGEST_SILENCE_SECONDS(Kind.GAUGE, "Longest time without a finished transaction, in or up to the last second"),
    CLIENTS_CONNECTED(Kind.GAUGE, "Load connections that are open"),
    CLIENTS_CONNECT_SECONDS(
            Kind.GAUGE, "How long it took to open the load connections, one after another, before the load"),
    CLIENTS_CUT_OFF(Kind.GAUGE, "Clients that have lost their connection, or can get none"),
    CONSISTENCY_SLICES(Kind.COUNTER, "Slices of the data that were checked during the run"),
    UPKEEP_TRANSACTIONS(Kind.COUNTER, "Transactions that hold the live data level, apart from the mix"),
    UPKEEP_ERRORS(Kind.COUNTER, "Upkeep transactions that failed"),
    UPKEEP_ROWS(Kind.COUNTER, "Rows that upkeep deleted", "table"),
    UPKEEP_LATENCY_SECONDS(Kind.LATENCY, "Time that an upkeep transaction took"),

    TARGET_UP(Kind.GAUGE, "1 while the target answers, else 0"),
    DATABASE_SIZE_BYTES(Kind.GAUGE, "Size of the target database"),
    OTHER_DATABASES_BYTES(Kind.GAUGE, "Size of the server's other databases, where target.diskCapacity is set"),
    TABLES_WATCHED(Kind.GAUGE, "Tables that are watched, by name or among the others"),
    LIVE_BYTES(Kind.GAUGE, "Size that the measured tables and indexes would have if they were rebuilt"),
    BLOAT_BYTES(Kind.GAUGE, "What rebuilding the measured tables and indexes would give back"),
    LIVE_GROWTH_BYTES(Kind.GAUGE, "Growth of live data since the run began"),
    BLOAT_GROWTH_BYTES(Kind.GAUGE, "Growth of bloat since the run began"),
    DATABASE_PART_BYTES(Kind.GAUGE, "Size of the database's heaps, TOAST, indexes, catalogs or large objects", "part"),
    UNEXPLAINED_BYTES(
            Kind.GAUGE, "Growth of the relations whose bloat is not measured, beyond what their tables' rows explain"),
    RELATION_UNEXPLAINED_BYTES(Kind.GAUGE, "That growth for one relation", "relation", "kind"),
    RELATION_SIZE_BYTES(Kind.GAUGE, "Size of a table with its TOAST, or of an index", "relation", "kind"),
    RELATION_TOAST_BYTES(Kind.GAUGE, "The part of a table's size that is in TOAST, where that is in use", "relation"),
    RELATION_LIVE_BYTES(Kind.GAUGE, "Size that a relation would have if it were rebuilt", "relation", "kind"),
    RELATION_BLOAT_BYTES(Kind.GAUGE, "What rebuilding a relation would give back", "relation", "kind"),
    BLOAT_MEASUREMENT_AGE_SECONDS(
            Kind.GAUGE,
            "Time since a relation was last measured; since then it is estimated from counters",
            "relation",
            "method"),

    LIVE_ROWS(Kind.GAUGE, "A table's live rows: as last measured, with the changes since", "relation"),
    DEAD_ROWS(Kind.GAUGE, "The server's count of a table's dead rows", "relation"),
    DEAD_ROWS_UNCOUNTED(
            Kind.GAUGE,
            "Dead rows that resets of the statistics took out of that count since the last vacuum",
            "relation"),
    ROWS_INSERTED(Kind.COUNTER, "Rows inserted into a table", "relation"),
    ROWS_UPDATED(Kind.COUNTER, "Rows updated in a table", "relation"),
    ROWS_HOT_UPDATED(Kind.COUNTER, "Those of the updates that were heap-only, and touched no index", "relation"),
    ROWS_DELETED(Kind.COUNTER, "Rows deleted from a table", "relation"),
    ALL_VISIBLE_RATIO(
            Kind.GAUGE, "Share of a table's pages that were all-visible at its last vacuum or analyze", "relation"),
    RELATION_AGE_XIDS(Kind.GAUGE, "Age of the oldest unfrozen transaction id of a table or its TOAST", "relation"),
    RELATION_AGE_MULTIXACTS(Kind.GAUGE, "Age of the oldest multixact id of a table or its TOAST", "relation"),
    VACUUM_TRIGGER_ROWS(Kind.GAUGE, "Dead rows at which autovacuum is due on a table", "relation"),
    AUTOVACUUM_ENABLED(Kind.GAUGE, "1 while autovacuum is on for a table, else 0", "relation"),
    AUTOVACUUMS(Kind.COUNTER, "Autovacuums that finished on a table", "relation"),
    MANUAL_VACUUMS(Kind.COUNTER, "VACUUM commands that finished on a table", "relation"),
    VACUUM_RUNNING(Kind.GAUGE, "1 while a table is being vacuumed, or analyzed by autovacuum, else 0", "relation"),
    VACUUM_LOCKED_OUT(Kind.GAUGE, "1 while a session holds a lock that keeps vacuum from a table, else 0", "relation"),
    VACUUM_SLEEPING(Kind.GAUGE, "1 while a running vacuum sleeps off its cost, else 0", "relation"),
    VACUUM_PROGRESS_RATIO(Kind.GAUGE, "Share of its table that a running vacuum has scanned", "relation", "phase"),
    VACUUM_INDEX_PASSES(Kind.GAUGE, "Passes over the indexes that a running vacuum has completed", "relation"),
    VACUUM_ELAPSED_SECONDS(Kind.GAUGE, "Time that a running vacuum has taken so far", "relation"),
    AUTOVACUUMS_CANCELLED(Kind.COUNTER, "Autovacuums that gave way to a lock, from the server's log"),
    AUTOVACUUM_WORKERS("autovacuum", Kind.GAUGE, "Autovacuum workers that are running, in any database"),
    AUTOVACUUM_MAX_WORKERS("autovacuum", Kind.GAUGE, "The server's autovacuum_max_workers"),
    AUTOVACUUM_NAPTIME_SECONDS("autovacuum", Kind.GAUGE, "The server's autovacuum_naptime"),
    XIDS_ASSIGNED("autovacuum", Kind.COUNTER, "Transaction ids used by the whole server"),
    MULTIXACTS_ASSIGNED("autovacuum", Kind.COUNTER, "Multixact ids used by the whole server"),
    SERVER_AGE_XIDS("autovacuum", Kind.GAUGE, "Age of the oldest unfrozen transaction id in any database"),
    SERVER_AGE_MULTIXACTS("autovacuum", Kind.GAUGE, "Age of the oldest multixact id in any database"),
    FREEZE_MAX_AGE_XIDS("autovacuum", Kind.GAUGE, "The server's autovacuum_freeze_max_age"),
    FREEZE_MAX_AGE_MULTIXACTS("autovacuum", Kind.GAUGE, "The server's autovacuum_multixact_freeze_max_age"),
    FREEZE_DUE_IDS(
            Kind.GAUGE,
            "Transaction or multixact ids until the first table with a limit of its own must be frozen",
            "relation",
            "ids"),
    HORIZON_AGE_XIDS(Kind.GAUGE, "How far the oldest holder of each kind keeps vacuum back", "holder"),
    HORIZON_HELD_SECONDS(
            Kind.GAUGE, "For how long the id that it holds has been given out, as far as the run has seen", "holder"),

    WAL_BYTES("wal", Kind.COUNTER, "WAL written by the whole server, from its position"),
    WAL_POSITION_BYTES("wal", Kind.GAUGE, "The WAL position (LSN) as a number"),
    WAL_RECORDS("wal", Kind.COUNTER, "WAL records written"),
    WAL_FULL_PAGE_IMAGES("wal", Kind.COUNTER, "Full-page images written to the WAL"),
    WAL_BUFFERS_FULL("wal", Kind.COUNTER, "WAL writes forced by full WAL buffers"),
    WAL_SIZE_BYTES(Kind.GAUGE, "Size of the WAL directory"),
    WAL_SIZE_BOUND_BYTES(Kind.GAUGE, "The most that the WAL directory can hold by now, where its size cannot be read"),
    MAX_WAL_SIZE_BYTES(Kind.GAUGE, "The server's max_wal_size"),
    WAL_RETAINED_BYTES(Kind.GAUGE, "The most WAL that any slot, or the archiver, keeps"),
    WAL_ARCHIVE_FAILING(Kind.GAUGE, "1 if the archiver's last attempt failed, else 0"),
    WAL_ARCHIVE_ATTEMPTS(Kind.COUNTER, "WAL files that were archived, or failed to be", "outcome"),
    WAL_ARCHIVE_WAITING_FILES(Kind.GAUGE, "WAL files that wait to be archived"),
    SLOT_RETAINED_BYTES(Kind.GAUGE, "WAL that a replication slot keeps", "slot"),
    SLOT_UNCONFIRMED_BYTES(Kind.GAUGE, "WAL that a slot's consumer has yet to confirm", "slot"),
    SLOT_UNDECODED_BYTES(
            Kind.GAUGE,
            "WAL that a logical slot's sender has yet to decode, while it is not waiting for its consumer",
            "slot"),
    SLOT_SPILL_BYTES(
            "slot_spills",
            Kind.COUNTER,
            "Changes that a logical slot's decoding spilled to disk, from version 14",
            "slot"),
    REPLICA_UNREPLAYED_BYTES(Kind.GAUGE, "WAL that a standby has flushed and not yet replayed", "standby"),
    REPLICA_LAG_BYTES(Kind.GAUGE, "WAL that a standby has yet to replay", "standby"),
    REPLICA_LAG_SECONDS(Kind.GAUGE, "Time that a standby took to replay recent WAL", "standby"),

    REPLICA_BEHIND_SECONDS(Kind.GAUGE, "Age of the oldest WAL that a standby has yet to replay", "standby"),
    REPLICAS_HIDDEN(Kind.GAUGE, "Connected standbys whose position the user may not see"),
    STANDBY_UP(Kind.GAUGE, "1 while one of target.standbys answers, else 0", "standby"),
    STANDBY_UNREPLAYED_BYTES(Kind.GAUGE, "WAL that it has received and not yet replayed", "standby"),
    STANDBY_APPLY_DELAY_SECONDS(Kind.GAUGE, "Its recovery_min_apply_delay", "standby"),
    STANDBY_CONFLICTS(Kind.COUNTER, "Queries that it cancelled in order to replay", "standby", "reason"),
    STANDBY_FEEDBACK(Kind.GAUGE, "1 while it has hot_standby_feedback on, else 0", "standby"),
    STANDBY_WAIT_SECONDS(
            Kind.COUNTER,
            "Time that its sessions waited for lightweight locks, sampled once an interval",
            "standby",
            "wait"),
    STANDBY_SLRU_PAGES(
            Kind.COUNTER,
            "Lookups in its caches of subtransactions and multixacts, hit or read",
            "standby",
            "cache",
            "outcome"),
    POOL_WAITING_CLIENTS(Kind.GAUGE, "Clients that wait for a session in a pooler", "pooler"),
    POOL_LONGEST_WAIT_SECONDS(Kind.GAUGE, "How long the first of them has waited", "pooler"),
    POOL_ACTIVE_SERVERS(Kind.GAUGE, "Sessions that the pooler has lent out", "pooler"),
    NODE_UP(Kind.GAUGE, "1 while a node of a Citus cluster answers, else 0", "node", "role"),
    NODE_SIZE_BYTES(Kind.GAUGE, "Size of the database on a node", "node", "role"),
    NODE_BLOAT_BYTES(Kind.GAUGE, "Bloat of the shards on a node", "node", "role"),
    NODE_DEAD_ROWS(Kind.GAUGE, "Dead rows in them", "node", "role"),
    NODE_ROWS_CHANGED(Kind.COUNTER, "Rows inserted, updated or deleted in them", "node", "role"),
    NODE_WAL_BYTES(Kind.COUNTER, "WAL written by a node", "node", "role"),
    NODE_SESSIONS_ACTIVE(Kind.GAUGE, "Sessions that are running a statement on a node", "node", "role"),
    NODE_HORIZON_HELD_SECONDS(Kind.GAUGE, "For how long vacuum has been kept back on a node", "node", "role"),
    CLUSTER_SKEW_RATIO(
            Kind.GAUGE, "The size, bloat or writes of the worker that has most, over the workers' mean", "measure"),
    CHECKPOINTS(Kind.COUNTER, "Checkpoints that began, timed or requested; skipped ones are left out", "reason"),
    CHECKPOINT_RUNNING(Kind.GAUGE, "1 during a checkpoint, else 0"),
    CHECKPOINTER_SECONDS(
            Kind.COUNTER,
            "Time that the checkpointer was idle, in its write phase or in its sync phase, sampled once a second",
            "phase"),
    CHECKPOINT_WRITE_SECONDS(Kind.COUNTER, "Time that finished checkpoints spent writing"),
    CHECKPOINT_SYNC_SECONDS(Kind.COUNTER, "Time that finished checkpoints spent syncing"),
    CHECKPOINT_TIMEOUT_SECONDS(Kind.GAUGE, "The server's checkpoint_timeout"),
    BGWRITER_BUFFERS(
            "bgwriter",
            Kind.COUNTER,
            "Buffers written by the checkpointer, the background writer or backends, whose new pages count too",
            "writer"),
    BGWRITER_HALTS("bgwriter", Kind.COUNTER, "Rounds that the background writer cut short at bgwriter_lru_maxpages"),
    BUFFERS_ALLOCATED("bgwriter", Kind.COUNTER, "Shared buffers allocated"),
    BUFFER_HITS("database", Kind.COUNTER, "Pages that the database found in shared buffers"),
    BUFFER_READS("database", Kind.COUNTER, "Pages that the database had to read"),
    IO_OPERATIONS(
            Kind.COUNTER,
            "Pages of relations read, written, added and evicted, and syncs, from pg_stat_io",
            "backend",
            "operation"),
    IO_WAIT_SECONDS(Kind.COUNTER, "Time in those operations, where track_io_timing is on", "backend"),
    TEMP_FILES("database", Kind.COUNTER, "Temporary files that the database's queries wrote"),
    TEMP_BYTES("database", Kind.COUNTER, "Bytes in those files"),
    DEADLOCKS("database", Kind.COUNTER, "Deadlocks in the database"),

    SESSIONS_ACTIVE(Kind.GAUGE, "Sessions in the database that are running a statement, without pgsoak's samplers"),
    SESSIONS_BLOCKED(Kind.GAUGE, "Sessions whose statement is over a second old and waits for a lock"),
    WAIT_SECONDS(Kind.COUNTER, "Time that active sessions spent in each wait, sampled once a second", "wait"),
    SESSIONS_OPEN("sessions", Kind.GAUGE, "Clients' sessions in the database, without pgsoak's samplers"),
    SESSIONS_MEDIAN_AGE_SECONDS("sessions", Kind.GAUGE, "Age of the middle one of them"),
    SESSIONS_SAME_AGE("sessions", Kind.GAUGE, "Those that began within three seconds of it"),
    SLRU_PAGES(
            "slru",
            Kind.COUNTER,
            "Lookups in the caches of subtransactions, multixacts and notifications, hit or read",
            "cache",
            "outcome"),
    LOCKS_OFF_FAST_PATH("locks", Kind.GAUGE, "Weak locks on relations that did not fit their sessions' fast path"),
    STATEMENT_CALLS(Kind.COUNTER, "Calls of the busiest statements", "query"),
    STATEMENT_SECONDS(Kind.COUNTER, "Time spent executing them", "query"),
    STATEMENT_PLAN_SECONDS(
            Kind.COUNTER, "Time spent planning them, where pg_stat_statements.track_planning is on", "query"),
    STATEMENT_ROWS(Kind.COUNTER, "Rows that they returned or wrote", "query"),
    STATEMENT_BUFFERS(Kind.COUNTER, "Shared buffers that they used, found in the cache or not", "query"),
    STATEMENT_READS(Kind.COUNTER, "Those of the buffers that had to be read", "query"),
    STATEMENT_WAL_BYTES(Kind.COUNTER, "WAL that they wrote", "query"),
    STATEMENT_TEMP_BYTES(Kind.COUNTER, "What they wrote to temporary files", "query"),
    STATEMENT_LONGEST_SECONDS(
            Kind.GAUGE,
            "The least that a statement's longest call since the last sample took, if that stood out",
            "query"),
    STATEMENT_WAIT_SECONDS(
            Kind.COUNTER,
            "Time that they spent in each type of wait, sampled once a second, from version 14",
            "query",
            "wait"),
    TABLE_SEQ_SCANS(
            Kind.COUNTER,
            "Sequential scans of a table that one of those statements names, with its partitions",
            "table"),
    TABLE_ROWS_READ(
            Kind.COUNTER,
            "Rows read from it by seq_scan or index_scan, and entries read from its indexes",
            "table",
            "by"),
    TABLE_ROWS(Kind.GAUGE, "Its rows that are live, dead, or inserted since its last vacuum", "table", "state"),
    TABLE_ANALYZES(Kind.COUNTER, "Analyzes of it", "table"),
    TABLE_GIN_PENDING_PAGES(
            Kind.GAUGE, "Pages in the pending lists of its GIN indexes, where pgstattuple is installed", "table"),
    TWIN_ROWS(
            Kind.COUNTER,
            "Rows inserted, updated, hot_updated or deleted in a table of a twin, with its partitions",
            "table",
            "change"),
    TWIN_SIZE_BYTES(Kind.GAUGE, "Its size, until the twin has written as many rows as were captured", "table"),
    TWIN_WRITTEN_RATIO(Kind.GAUGE, "The share of those rows that it has written by then"),
    VALUES_LEFT(
            Kind.GAUGE,
            "Values that a sequence, a table's TOAST ids or the multixact members have left",
            "subject",
            "counter"),

    HOST_CPU_SECONDS(
            Kind.COUNTER, "CPU time on the server's host: postgres, pgsoak, other, iowait, steal or idle", "use"),
    HOST_CPU_FREQUENCY_HERTZ(Kind.GAUGE, "Mean frequency of its processors"),
    HOST_CONTEXT_SWITCHES(Kind.COUNTER, "Its context switches"),
    HOST_PRESSURE_SECONDS(Kind.COUNTER, "Time in which some task there waited for cpu, io or memory", "resource"),
    HOST_MEMORY_AVAILABLE_BYTES(Kind.GAUGE, "Its available memory"),
    BACKEND_MEMORY_BYTES(Kind.GAUGE, "Private memory of all the server's processes"),
    LARGEST_BACKEND_MEMORY_BYTES(Kind.GAUGE, "Private memory of the largest of them that is not vacuuming or indexing"),
    DISK_BYTES(Kind.COUNTER, "Bytes read or written on the device of the data directory", "direction"),
    SERVER_DISK_BYTES(
            Kind.COUNTER,
            "Bytes that the server's own processes read from any disk, or wrote to their files",
            "direction"),
    DISK_OPERATIONS(Kind.COUNTER, "Reads or writes on that device", "direction"),
    DISK_LATENCY_SECONDS(Kind.GAUGE, "Mean time of a read or write since the last sample", "direction"),
    DISK_BUSY_SECONDS(Kind.COUNTER, "Time in which that device was busy; its rate is the utilisation"),
    DISK_FREE_BYTES(
            Kind.GAUGE,
            "Free space for the data, for the wal, and on any other disk that the database writes to",
            "directory"),

    USER_QUERY_VALUE(Kind.GAUGE, "The value of one of sampling.queries", "name"),
    USER_QUERY_FAILING(
            Kind.GAUGE, "1 while one of sampling.queries fails or is left alone after a failure, else 0", "name"),

    DRIVER_CPU_SECONDS(Kind.COUNTER, "CPU time of pgsoak itself, wherever the server is"),
    DRIVER_PAUSE_SECONDS(Kind.COUNTER, "Time in which pgsoak itself was paused, apart from gaps"),
    DRIVER_CORES(Kind.GAUGE, "Processors that pgsoak may use"),
    DRIVER_WAKE_UPS(
            Kind.COUNTER,
            "Transactions that a client had waited for, by whether it woke over a millisecond late",
            "timing"),
    DRIVER_LATENESS_SECONDS(Kind.COUNTER, "By how much the clients woke late, together"),
    DRIVER_HEAP_BYTES(Kind.GAUGE, "pgsoak's heap in use, garbage included"),
    DRIVER_THREADS(Kind.GAUGE, "pgsoak's threads"),
    DRIVER_OPEN_FILES(Kind.GAUGE, "pgsoak's open file descriptors"),
    DRIVER_DISK_FREE_BYTES(Kind.GAUGE, "Free space for pgsoak's data directory"),
    DRIVERS_REPORTING(Kind.GAUGE, "Driver processes that drove load in the last second"),
    DRIVERS_SHARES_RATIO(Kind.GAUGE, "The part of the shares that was driven for all of the last second"),
    DRIVERS_BUSIEST_RATIO(Kind.GAUGE, "The part of its processors that the busiest driver used"),
    DRIVERS_LATE_TICKS(Kind.COUNTER, "Ticks that came after their second was merged, and count in a later one"),
    DRIVERS_MERGE_LAG_SECONDS(Kind.GAUGE, "Time since the end of the last second that was merged"),
    FORECAST_SECONDS(
            Kind.GAUGE, "Time left until an event that is expected, with the bounds of its range", "event", "bound"),
    SAMPLING_SECONDS(Kind.COUNTER, "Time that each sampler took, waiting included", "sampler"),
    SAMPLING_CPU_SECONDS(Kind.COUNTER, "CPU time of the server's processes that serve the samplers"),
    SAMPLING_READ_BYTES(Kind.COUNTER, "What measuring bloat has charged to its budget");

    /** The label value under which those that have no series of their own are summed. */
    public static final String OTHERS = "(others)";

    /** How a metric's values combine over time. */
    public enum Kind implements Labelled {
        /** A level. */
        GAUGE,
        /** An amount that adds up. History holds its increase and its rate. */
        COUNTER,
        /** A histogram of times. */
        LATENCY
    }

    private final String query;
    private final Kind kind;
    private final String description;
    private final List<String> labelNames;
    /** The one series of a metric without labels. */
    private final @Nullable SeriesKey sole;

    /** One that a sampler in Java reads. */
    Metric(Kind kind, String description, String... labelNames) {
        this("", kind, description, labelNames);
    }

    /** One that is a column of a query in {@code resources/io/pgsoak/sample}, and needs no other code. */
    Metric(String query, Kind kind, String description, String... labelNames) {
        this.query = query;
        this.kind = kind;
        this.description = description;
        this.labelNames = List.of(labelNames);
        this.sole = labelNames.length == 0 ? new SeriesKey(this, List.of()) : null;
    }

    /** The name of its SQL file, without the version; empty if it has none of its own. */
    public String query() {
        return query;
    }

    public Kind kind() {
        return kind;
    }

    public String description() {
        return description;
    }

    public List<String> labelNames() {
        return labelNames;
    }

    public boolean isPerRelation() {
        return labelNames.contains("relation");
    }

    /** The series of this metric that has the given label values. */
    public SeriesKey of(String... labels) {
        return labels.length == 0 && sole != null ? sole : new SeriesKey(this, List.of(labels));
    }
}
