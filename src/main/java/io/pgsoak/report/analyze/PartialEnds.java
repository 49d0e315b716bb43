package io.pgsoak.report.analyze;

/** Which of a run's first and last intervals the load may have filled only in part. */
enum PartialEnds {
    NEITHER,
    /** Either, and only a low rate shows it. */
    EITHER,
    /** The last always, and the first if its rate is low. */
    LAST,
    /** The intervals are the clock's seconds, with which no run begins or ends. Longer ones are as for {@link #EITHER}. */
    BOTH;

    /** An interval at either end with less than this share of its neighbour's rate was only partly used. */
    private static final double LOW = 0.9;

    boolean isFirstPartial(int seconds, double rate, double neighbour) {
        return (this == BOTH && seconds == 1) || isLow(rate, neighbour);
    }

    boolean isLastPartial(int seconds, double rate, double neighbour) {
        return ((this == BOTH || this == LAST) && seconds == 1) || isLow(rate, neighbour);
    }

    private boolean isLow(double rate, double neighbour) {
        return this != NEITHER && rate < LOW * neighbour;
    }
}
