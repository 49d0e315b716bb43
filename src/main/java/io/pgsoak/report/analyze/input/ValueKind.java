package io.pgsoak.report.analyze.input;

import io.pgsoak.model.Labelled;

/** What the value in a row is. */
public enum ValueKind implements Labelled {
    /** Transactions a second. */
    SECOND,
    /** Transactions a minute. */
    MINUTE,
    /** Transactions in the row's interval. */
    COUNT,
    /** Transactions since the start. */
    TOTAL;

    /** Transactions a second; NaN where that is unknown, as after a counter was reset. */
    double rate(double value, double previous, double seconds) {
        return switch (this) {
            case SECOND -> value;
            case MINUTE -> value / 60;
            case COUNT -> value / seconds;
            case TOTAL -> value >= previous ? (value - previous) / seconds : Double.NaN;
        };
    }
}
