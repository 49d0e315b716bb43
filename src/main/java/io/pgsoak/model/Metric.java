package io.pgsoak.model;

import java.util.List;

/**
 * Everything that is measured, in base units. A metric's label names its series in the store and on the API and,
 * after {@code pgsoak_}, in Prometheus, so it may never change.
 */
@SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
public enum Metric implements Labelled {
    THROUGHPUT_TPS(Kind.GAUGE, "Transactions finished in the last second"),
    THROUGHPUT_VARIATION_RATIO(Kind.GAUGE, "Coefficient of variation of the throughput over the alert window"),
    TRANSACTIONS(Kind.COUNTER, "Transactions that committed, or rolled back by design", "type", "outcome"),
    TRANSACTION_ERRORS(Kind.COUNTER, "Transactions that failed", "type"),
    TRANSACTION_RETRIES(Kind.COUNTER, "Attempts repeated after a deadlock or a serialization failure", "type"),
    TRANSACTIONS_DROPPED(
            Kind.COUNTER, "Due transactions that were never started, because the server was too far behind"),
    TRANSACTION_LATENCY_SECONDS(Kind.LATENCY, "Time from when a transaction was due until it finished", "type"),
    TRANSACTION_SERVICE_SECONDS(Kind.LATENCY, "Time from when a transaction was sent until it finished"),
    ZERO_SECONDS(Kind.COUNTER, "Seconds in which no transaction finished"),
    LONGEST_SILENCE_SECONDS(Kind.GAUGE, "Longest time without a finished transaction, in or up to the last second"),
    CLIENTS_CONNECTED(Kind.GAUGE, "Load connections that are open"),

    TARGET_UP(Kind.GAUGE, "1 while the target answers, else 0"),
    DATABASE_SIZE_BYTES(Kind.GAUGE, "Size of the target database"),
    RELATION_SIZE_BYTES(Kind.GAUGE, "Size of a table with its TOAST, or of an index", "relation", "kind"),

    LIVE_ROWS(Kind.GAUGE, "The server's count of a table's live rows", "relation"),
    DEAD_ROWS(Kind.GAUGE, "The server's count of a table's dead rows", "relation"),
    VACUUM_TRIGGER_ROWS(Kind.GAUGE, "Dead rows at which autovacuum is due on a table", "relation"),
    AUTOVACUUMS(Kind.COUNTER, "Autovacuums that finished on a table", "relation"),
    MANUAL_VACUUMS(Kind.COUNTER, "VACUUM commands that finished on a table", "relation"),
    VACUUM_RUNNING(Kind.GAUGE, "1 while a table is being vacuumed, else 0", "relation"),
    AUTOVACUUM_WORKERS(Kind.GAUGE, "Autovacuum workers that are running, in any database"),
    AUTOVACUUM_MAX_WORKERS(Kind.GAUGE, "The server's autovacuum_max_workers"),
    AUTOVACUUM_NAPTIME_SECONDS(Kind.GAUGE, "The server's autovacuum_naptime"),

    WAL_BYTES(Kind.COUNTER, "WAL written by the whole server, from its position"),
    WAL_POSITION_BYTES(Kind.GAUGE, "The WAL position (LSN) as a number"),
    WAL_RECORDS(Kind.COUNTER, "WAL records written"),
    WAL_FULL_PAGE_IMAGES(Kind.COUNTER, "Full-page images written to the WAL"),
    WAL_BUFFERS_FULL(Kind.COUNTER, "WAL writes forced by full WAL buffers"),

    CHECKPOINTS(Kind.COUNTER, "Checkpoints that began, timed or requested; skipped ones are left out", "reason"),
    CHECKPOINT_WRITE_SECONDS(Kind.COUNTER, "Time that finished checkpoints spent writing"),
    CHECKPOINT_SYNC_SECONDS(Kind.COUNTER, "Time that finished checkpoints spent syncing"),
    CHECKPOINT_TIMEOUT_SECONDS(Kind.GAUGE, "The server's checkpoint_timeout"),
    BGWRITER_BUFFERS(Kind.COUNTER, "Buffers written by the checkpointer, the background writer or backends", "writer"),
    BGWRITER_HALTS(Kind.COUNTER, "Rounds that the background writer cut short at bgwriter_lru_maxpages"),
    BUFFERS_ALLOCATED(Kind.COUNTER, "Shared buffers allocated");

    /** How a metric's values combine over time. */
    public enum Kind implements Labelled {
        /** A level. */
        GAUGE,
        /** An amount that adds up. History holds its increase and its rate. */
        COUNTER,
        /** A histogram of times. */
        LATENCY
    }

    private final Kind kind;
    private final String description;
    private final List<String> labelNames;

    Metric(Kind kind, String description, String... labelNames) {
        this.kind = kind;
        this.description = description;
        this.labelNames = List.of(labelNames);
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
        return new SeriesKey(this, List.of(labels));
    }
}
