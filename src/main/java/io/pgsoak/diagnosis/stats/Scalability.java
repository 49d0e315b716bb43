package io.pgsoak.diagnosis.stats;

import java.util.Arrays;
import java.util.Optional;
import org.hipparchus.linear.Array2DRowRealMatrix;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.QRDecomposition;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.linear.RealVector;
import org.jspecify.annotations.Nullable;

/**
 * Gunther's Universal Scalability Law: at N clients, throughput is {@code singleTps N / (1 + contention (N - 1) + coherence N (N - 1))}.
 *
 * @param fit the share of the variance of the throughput that the curve explains
 * @param peakClients where the curve is highest; null if it never turns down
 */
public record Scalability(
        double singleTps,
        double contention,
        double coherence,
        double fit,
        @Nullable Double peakClients) {
    /** One more than there are parameters. */
    static final int MIN_POINTS = 4;

    /** The terms that may take part. Neither may be negative, so the best fit may do without one or both. */
    private static final int[][] MODELS = {{0}, {0, 1}, {0, 2}, {0, 1, 2}};

    public double tpsAt(double clients) {
        return singleTps * clients / (1 + contention * (clients - 1) + coherence * clients * (clients - 1));
    }

    /** Empty with too few different numbers of clients. Every throughput must be above 0. */
    public static Optional<Scalability> fit(double[] clients, double[] tps) {
        if (Arrays.stream(clients).distinct().count() < MIN_POINTS) {
            return Optional.empty();
        }
        Scalability best = null;
        double least = Double.POSITIVE_INFINITY;
        for (int[] verdictSettings : MODELS) {
            // N / X is linear in the parameters. Dividing each row by it makes the errors relative ones.
            RealMatrix rows = new Array2DRowRealMatrix(clients.length, verdictSettings.length);
            for (int i = 0; i < clients.length; i++) {
                double n = clients[i];
                double[] all = {1, n - 1, n * (n - 1)};
                for (int term = 0; term < verdictSettings.length; term++) {
                    rows.setEntry(i, term, all[verdictSettings[term]] * tps[i] / n);
                }
            }
            RealVector ones = new ArrayRealVector(clients.length, 1);
            RealVector solution = new QRDecomposition(rows).getSolver().solve(ones);
            double error = rows.operate(solution).getDistance(ones);
            if (solution.getMinValue() > 0 && error < least - 1e-9) {
                least = error;
                double[] weights = new double[3];
                for (int term = 0; term < verdictSettings.length; term++) {
                    weights[verdictSettings[term]] = solution.getEntry(term);
                }
                best = of(1 / weights[0], weights[1] / weights[0], weights[2] / weights[0], clients, tps);
            }
        }
        return Optional.ofNullable(best);
    }

    private static Scalability of(double single, double contention, double coherence, double[] clients, double[] tps) {
        Scalability curve = new Scalability(single, contention, coherence, 0, null);
        double mean = Stats.mean(tps);
        double missed = 0;
        double spread = 0;
        for (int i = 0; i < tps.length; i++) {
            missed += Math.pow(tps[i] - curve.tpsAt(clients[i]), 2);
            spread += Math.pow(tps[i] - mean, 2);
        }
        Double peak = contention >= 1
                ? Double.valueOf(1)
                : coherence == 0 ? null : Double.valueOf(Math.max(1, Math.sqrt((1 - contention) / coherence)));
        return new Scalability(single, contention, coherence, spread == 0 ? 1 : Math.max(0, 1 - missed / spread), peak);
    }
}
