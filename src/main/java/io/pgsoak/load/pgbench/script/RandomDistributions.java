package io.pgsoak.load.pgbench.script;

import java.util.SplittableRandom;

/** Draws one of some integers in a row, with the distributions that pgbench's manual defines. */
record RandomDistributions(long first, long count, SplittableRandom random) {
    /** Both bounds are included. */
    static RandomDistributions between(long first, long last, SplittableRandom random) {
        if (first > last) {
            throw new ScriptException("the range from " + first + " to " + last + " is empty");
        }
        if (last - first + 1 <= 0) {
            throw new ScriptException("the range from " + first + " to " + last + " is too large");
        }
        return new RandomDistributions(first, last - first + 1, random);
    }

    long uniform() {
        return first + random.nextLong(count);
    }

    /** The inverse of an exponential distribution that is cut off at the parameter. */
    long exponential(double parameter) {
        require(parameter > 0, "an exponential parameter must be above 0", parameter);
        return at(-Math.log1p(random.nextDouble() * Math.expm1(-parameter)) / parameter);
    }

    /** A normal distribution that is cut off at so many standard deviations. */
    long gaussian(double parameter) {
        require(parameter >= 2, "a gaussian parameter must be at least 2", parameter);
        double deviations;
        do {
            deviations = random.nextGaussian();
        } while (Math.abs(deviations) >= parameter);
        return at(0.5 + deviations / (2 * parameter));
    }

    /** The k-th is drawn in proportion to k^-parameter. Hipparchus does that by rejection, but only for 31 bits. */
    long zipfian(double parameter) {
        require(parameter >= 1.001 && parameter <= 1000, "a zipfian parameter must be from 1.001 to 1000", parameter);
        double tail = parameter - 1;
        // A Pareto distribution, cut off after the last rank and rounded down, is a little too thin at its start.
        double reach = -Math.expm1(-tail * Math.log1p((double) count));
        double atFirst = weight(1, tail);
        while (true) {
            double rank = Math.floor(Math.exp(-Math.log1p(-reach * random.nextDouble()) / tail));
            if (rank <= (double) count && random.nextDouble() * atFirst <= weight(rank, tail)) {
                return first + Math.min(count, (long) rank) - 1;
            }
        }
    }

    /** The chance that a rank should have, over the one that it is proposed with. It falls with the rank. */
    private static double weight(double rank, double tail) {
        return 1 / (rank * -Math.expm1(-tail * Math.log1p(1 / rank)));
    }

    private long at(double share) {
        return first + Math.min(count - 1, (long) (share * (double) count));
    }

    private static void require(boolean holds, String rule, double parameter) {
        if (!holds) {
            throw new ScriptException(rule + ", not " + Values.text(parameter));
        }
    }
}
