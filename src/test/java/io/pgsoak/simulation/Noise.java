package io.pgsoak.simulation;

import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;

/**
 * Throughput noise as a factor around 1: a jitter of seconds, a wander of minutes, and a drift of hours. Each is fitted
 * to how the means of a recorded run scatter at lengths from one interval to an hour.
 */
public enum Noise {
    /** A read-only pgbench run of 15 minutes on a dedicated machine. */
    QUIET(0.012, 0, 0.004, 30, 0.002),
    /** A pgbench run of six hours with vacuums and checkpoints, whose means scatter by 9% at 5 s and 3% at 10 min. */
    BUSY(0.15, 0, 0.058, 90, 0.008),
    /** A pgbench run of 10 minutes on a cloud volume, whose means scatter by 12% at 10 s and 6% at a minute. */
    CLOUD(0.17, 3, 0.035, 120, 0.008);

    private static final double SLOW_SECONDS = 7200;

    private final double jitter;
    private final double jitterSeconds;
    private final double wander;
    private final double wanderSeconds;
    private final double slow;

    Noise(double jitter, double jitterSeconds, double wander, double wanderSeconds, double slow) {
        this.jitter = jitter;
        this.jitterSeconds = jitterSeconds;
        this.wander = wander;
        this.wanderSeconds = wanderSeconds;
        this.slow = slow;
    }

    /** The factor for each second in turn.  */
    DoubleSupplier factors(SplittableRandom random) {
        DoubleSupplier seconds = drift(random, jitter, jitterSeconds);
        DoubleSupplier minutes = drift(random, wander, wanderSeconds);
        DoubleSupplier hours = drift(random, slow, SLOW_SECONDS);
        return () -> Math.max(0, 1 + seconds.getAsDouble() + minutes.getAsDouble() + hours.getAsDouble());
    }

    private static DoubleSupplier drift(SplittableRandom random, double deviation, double memorySeconds) {
        double kept = Math.exp(-1 / memorySeconds);
        double fresh = deviation * Math.sqrt(1 - kept * kept);
        double[] level = {deviation * random.nextGaussian()};
        return () -> level[0] = kept * level[0] + fresh * random.nextGaussian();
    }
}
