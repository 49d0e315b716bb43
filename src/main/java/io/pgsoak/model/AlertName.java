package io.pgsoak.model;

import java.util.List;

/**
 * What can be wrong, from cause to effect: an alert can follow only from one before it. The labels are stored and served,
 * so they may never change.
 */
public enum AlertName implements Labelled {
    DATA_INCONSISTENT(Topic.SERVICE, "Inconsistent data", "in"),
    COMMITS_LOST(Topic.SERVICE, "Commits lost", "in"),
    MEMORY_GROWING(Topic.SERVICE, "Memory growing", "in"),
    DRIVER_SATURATED(Topic.DRIVER, "Load driver at its limit", "in"),
    DRIVER_LOST(Topic.DRIVER, "Load driver lost", "on"),
    TARGET_DOWN(Topic.SERVICE, "Server down", "at"),
    COUNTER_RUNNING_OUT(Topic.COUNTERS, "Ids running out", "in"),
    CONNECTIONS_EXPIRE_TOGETHER(Topic.SERVICE, "Connections expiring together", "in"),
    ERRORS_RISING(Topic.SERVICE, "Transactions failing", "in"),
    HORIZON_HELD(Topic.BLOAT, "Vacuum held back", "by"),
    VACUUM_BEHIND(Topic.BLOAT, "Vacuum behind", "on"),
    BLOAT_GROWING(Topic.BLOAT, "Bloat growing", "in"),
    HOT_UPDATES_LOST(Topic.STATEMENTS, "HOT updates lost", "on"),
    WRAPAROUND_RISK(Topic.FREEZING, "Risk of wraparound", "in"),
    WAL_RETAINED(Topic.WAL, "WAL held back", "by"),
    DECODING_SPILLS(Topic.WAL, "Logical decoding spilling to disk", "in"),
    CHECKPOINTS_FORCED(Topic.WAL, "Checkpoints forced", "on"),
    STANDBY_LAGGING(Topic.REPLICATION, "Replay falling behind", "on"),
    DISK_FILLING(Topic.DISK, "Disk filling", "on"),
    STATEMENT_SLOWER(Topic.STATEMENTS, "Statement getting slower", ""),
    CHECKPOINT_STALL(Topic.THROUGHPUT, "Throughput dipping at checkpoints", "in"),
    RATE_NOT_MET(Topic.THROUGHPUT, "Rate not met", "in"),
    THROUGHPUT_SHIFT(Topic.THROUGHPUT, "Throughput dropped", "in"),
    THROUGHPUT_DECAY(Topic.THROUGHPUT, "Throughput declining", "in"),
    THROUGHPUT_VARIANCE(Topic.THROUGHPUT, "Throughput uneven", "in"),
    THROUGHPUT_STALL(Topic.THROUGHPUT, "Load stalled", "in"),
    LATENCY_RISING(Topic.THROUGHPUT, "Latency rising", "in");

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

    /** A subject that is one of these says nothing, and a headline leaves it out. */
    public static final List<String> WHOLE_SUBJECTS = List.of("target", "server", "workload");

    private final Topic topic;
    private final String title;
    private final String preposition;

    AlertName(Topic topic, String title, String preposition) {
        this.topic = topic;
        this.title = title;
        this.preposition = preposition;
    }

    /** What is wrong, in words. */
    public String title() {
        return title;
    }

    /** What leads from the title to a subject. It is empty where that is only a number, which a headline leaves out. */
    public String preposition() {
        return preposition;
    }

    /** Such as {@code Vacuum behind on public.jobs (autovacuum is off)}. */
    public String headline(String subject, Cause cause) {
        String own = Node.unqualified(subject);
        String where = preposition.isEmpty() || WHOLE_SUBJECTS.contains(own)
                ? subject.substring(own.length())
                : " " + preposition + " " + subject;
        return Format.oneLine(title + where) + (cause == Cause.UNKNOWN ? "" : " (" + cause.words() + ")");
    }

    public Topic topic() {
        return topic;
    }

    /** Whether a cluster has it for each node, and not for the whole. */
    public boolean isOfANode() {
        return topic == Topic.BLOAT || topic == Topic.FREEZING || topic == Topic.WAL || topic == Topic.REPLICATION;
    }
}
