package io.pgsoak.diagnosis.stats;

/**
 * Intervals for the mean of normal values of unknown spread that hold for all numbers of values at once. They come from
 * Student's likelihood ratio, mixed over a normal distribution of effects: that is a martingale if the mean is right, and by
 * Ville's inequality it ever reaches 1 / risk with no more than that chance.
 */
final class ConfidenceSequence {
    /** The precision of that distribution. A greater one suits more values. */
    private static final double PRECISION = 1;

    private ConfidenceSequence() {}

    /** Half the width of the interval; infinite for too few values. */
    static double standardErrors(int count, double risk) {
        double weight = count + PRECISION;
        double root = Math.pow(risk * risk * PRECISION / weight, 1.0 / count);
        double room = root * weight - PRECISION;
        return room <= 0 ? Double.POSITIVE_INFINITY : Math.sqrt((count - 1) * weight * (1 - root) / room);
    }
}
