package io.pgsoak.diagnosis.projection;

/**
 * What keeping up takes of autovacuum in each second.
 *
 * @param cost in its units
 * @param sleep the seconds that it sleeps that off for, with the whole budget
 * @param work the seconds that it works besides
 * @param roundSeconds how long it takes to do each pass once
 */
record Demand(double cost, double sleep, double work, double roundSeconds) {
    static final Demand NONE = new Demand(0, 0, 0, 0);

    Demand plus(Demand other) {
        return new Demand(cost + other.cost, sleep + other.sleep, work + other.work, roundSeconds + other.roundSeconds);
    }

    Demand times(double factor) {
        return new Demand(factor * cost, factor * sleep, factor * work, roundSeconds);
    }

    /** The share of one worker's time. */
    double busy() {
        return sleep + work;
    }
}
