package io.pgsoak.bench.verdicts;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** What may be taken for a fault, though a DBA would let the load go on. */
enum LookAlike {
    SLOW_BUT_LEVEL,
    ONE_OUTAGE,
    ONE_STALL,
    SHORT_SNAPSHOT,
    SNAPSHOT_IN_ANOTHER_DATABASE,
    WRITE_IN_ANOTHER_DATABASE,
    ONE_STATISTICS_RESET,
    RATE_CURVE,
    QUEUE_FILLS,
    INDEXED_GROWTH,
    SEQUENCE_WITH_YEARS_LEFT,
    SAVEPOINTS,
    LIGHT_NOTIFY,
    HARMLESS_ANALYZE,
    BIGINT_FAR_ALONG,
    PRUNED_PARTITIONS,
    POPULAR_PARENT,
    NEVER_HOT;

    static final List<LookAlike> GENERAL = List.copyOf(EnumSet.range(SLOW_BUT_LEVEL, RATE_CURVE));

    /** Those that resemble one of {@link Fault#LATE} or its kin. Each brings its own tables, scripts and evidence. */
    static final List<LookAlike> LATE = List.copyOf(EnumSet.range(QUEUE_FILLS, NEVER_HOT));

    boolean goesWith(LookAlike other) {
        EnumSet<LookAlike> both = EnumSet.of(this, other);
        // Statements that are always running would carry the other database's transaction id into this one's horizon.
        return this != other
                && !both.equals(EnumSet.of(SLOW_BUT_LEVEL, WRITE_IN_ANOTHER_DATABASE))
                && !both.equals(EnumSet.of(POPULAR_PARENT, WRITE_IN_ANOTHER_DATABASE))
                && !(both.contains(ONE_STATISTICS_RESET) && both.stream().anyMatch(LATE::contains))
                && !both.equals(EnumSet.of(ONE_OUTAGE, ONE_STALL));
    }

    void addTo(Load load) {
        int at = load.moment(15, 65);
        switch (this) {
            case SLOW_BUT_LEVEL -> {
                int millis = load.between(200, 1500);
                load.script("report", load.between(10, 20) / 10.0, """
                        \\set millis random(%d, %d)
                        SELECT pg_sleep(:millis::int / 1000.0);
                        """, millis / 2, millis * 3 / 2);
                load.clients += 6;
            }
            case ONE_OUTAGE -> load.actions.add(new Action(Action.Kind.OUTAGE, at, load.period(5, 40), ""));
            case ONE_STALL -> load.actions.add(Action.hold(at, load.period(10, 50), Fault.LOCK_COUNTERS));
            case SHORT_SNAPSHOT -> load.actions.add(Action.hold(at, load.period(40, 150), Fault.TAKE_SNAPSHOT));
            case SNAPSHOT_IN_ANOTHER_DATABASE -> elsewhere(load, Fault.TAKE_SNAPSHOT);
            case WRITE_IN_ANOTHER_DATABASE -> elsewhere(load, Fault.TAKE_XID);
            case ONE_STATISTICS_RESET -> load.actions.add(Action.once(at, Fault.RESET_STATISTICS));
            case RATE_CURVE ->
                load.schedule.add(String.format(
                        Locale.ROOT,
                        "{curve: [%.1f, %.1f], every: %ds}",
                        load.rate() * 0.6,
                        load.rate() * 1.4,
                        load.moment(15, 25)));
            case QUEUE_FILLS -> load.likenesses.put(this, Queues.fills(load));
            case INDEXED_GROWTH -> load.likenesses.put(this, Scans.indexedGrowth(load));
            case SEQUENCE_WITH_YEARS_LEFT -> load.likenesses.put(this, Keys.yearsLeft(load));
            case SAVEPOINTS -> load.likenesses.put(this, Writes.savepoints(load));
            case LIGHT_NOTIFY -> load.likenesses.put(this, Convoys.lightNotify(load));
            case HARMLESS_ANALYZE -> load.likenesses.put(this, Scans.harmlessAnalyze(load));
            case BIGINT_FAR_ALONG -> load.likenesses.put(this, Keys.bigintFarAlong(load));
            case PRUNED_PARTITIONS -> load.likenesses.put(this, Scans.prunedPartitions(load));
            case POPULAR_PARENT -> load.likenesses.put(this, Multixacts.popularParent(load));
            case NEVER_HOT -> load.likenesses.put(this, Writes.neverHot(load));
        }
    }

    private static void elsewhere(Load load, String sql) {
        load.actions.add(
                new Action(Action.Kind.SQL_IN_ANOTHER_DATABASE, load.moment(3, 40), Action.UNTIL_THE_END, sql));
    }
}
