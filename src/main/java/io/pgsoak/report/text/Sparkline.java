package io.pgsoak.report.text;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A curve in one line of text. */
final class Sparkline {
    private static final String BARS = "▁▂▃▄▅▆▇█";
    private static final int COLUMNS = 60;

    /** Not a number where nothing is known. */
    private final double[] columns = new double[COLUMNS];

    /**
     * Each column is the mean of the points in it, by how much of it they take.
     *
     * @param positions where each point ends
     * @param length the position at the right edge
     */
    Sparkline(List<? extends Number> positions, List<? extends @Nullable Double> values, double length) {
        double[] covered = new double[COLUMNS];
        double from = 0;
        for (int point = 0; point < positions.size(); point++) {
            double to = positions.get(point).doubleValue() / length * COLUMNS;
            Double value = values.get(point);
            for (int column = (int) from; value != null && column < Math.min(to, COLUMNS); column++) {
                double share = Math.min(to, column + 1) - Math.max(from, column);
                columns[column] += share * value;
                covered[column] += share;
            }
            from = to;
        }
        Arrays.setAll(columns, column -> covered[column] > 1e-9 ? columns[column] / covered[column] : Double.NaN);
    }

    double highest() {
        return Arrays.stream(columns).filter(Double::isFinite).max().orElse(0);
    }

    /** On a scale from 0. Only 0 itself is a low line, so that a stall is told from a low level. */
    String render(double top) {
        StringBuilder line = new StringBuilder();
        for (double value : columns) {
            if (Double.isNaN(value)) {
                line.append(' ');
            } else {
                line.append(value == 0 ? '_' : BARS.charAt((int) Math.round(value / top * (BARS.length() - 1))));
            }
        }
        return line.toString().stripTrailing();
    }
}
