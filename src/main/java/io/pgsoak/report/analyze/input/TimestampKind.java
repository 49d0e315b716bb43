package io.pgsoak.report.analyze.input;

/** What the time in a row is. */
public enum TimestampKind {
    /** The start of its interval. */
    START,
    /** The end of its interval. Time for which rows are missing is unknown. */
    END,
    /** The time of a report on all the time since the last one, however late it comes. */
    REPORT,
    /** The start if the first row's is 0, otherwise the end. Nothing vouches for the order of such rows. */
    UNSTATED
}
