package io.pgsoak.bench.verdicts;

/**
 * Something that the benchmark does to the server during the load. It is not in pgsoak's schedule, so that pgsoak knows
 * of it only what it observes.
 *
 * @param at seconds from the start of the load
 * @param seconds how long the session stays open, or the server down
 */
record Action(Kind kind, int at, int seconds, String sql) {
    static final int UNTIL_THE_END = Integer.MAX_VALUE;

    enum Kind {
        SQL,
        SQL_IN_ANOTHER_DATABASE,
        READING,
        OUTAGE
    }

    static Action once(int at, String sql) {
        return hold(at, 0, sql);
    }

    static Action hold(int at, int seconds, String sql) {
        return new Action(Kind.SQL, at, seconds, sql);
    }

    String describe() {
        String length = seconds == UNTIL_THE_END ? " until the end" : seconds > 0 ? " for " + seconds + " s" : "";
        return ("at " + at + " s" + length + ": " + kind + " " + sql).strip();
    }
}
