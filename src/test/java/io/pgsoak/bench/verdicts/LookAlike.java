package io.pgsoak.bench.verdicts;

import java.util.EnumSet;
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
    RATE_CURVE;

    boolean goesWith(LookAlike other) {
        EnumSet<LookAlike> both = EnumSet.of(this, other);
        // Statements that are always running would carry the other database's transaction id into this one's horizon.
        return this != other
                && !both.equals(EnumSet.of(SLOW_BUT_LEVEL, WRITE_IN_ANOTHER_DATABASE))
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
        }
    }

    private static void elsewhere(Load load, String sql) {
        load.actions.add(
                new Action(Action.Kind.SQL_IN_ANOTHER_DATABASE, load.moment(3, 40), Action.UNTIL_THE_END, sql));
    }
}
