package io.pgsoak.experiment;

import io.pgsoak.report.compare.ComparedMeasure;
import io.pgsoak.run.SlicedLoad;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * One round of slices, on servers of its own. It is stored in the experiment's directory.
 *
 * @param seconds all that it took, with starting the servers and warming them up
 * @param slices those that were counted, of each cell
 * @param cells in the order of the matrix
 */
record SliceRound(double seconds, int slices, List<SlicedLoad.Totals> cells) {
    Map<ComparedMeasure, Double> figures(int cell) {
        SlicedLoad.Totals totals = cells.get(cell);
        double transactions = (double) totals.transactions();
        Map<ComparedMeasure, Double> figures = new EnumMap<>(ComparedMeasure.class);
        figures.put(ComparedMeasure.THROUGHPUT, totals.tps());
        figures.put(ComparedMeasure.P50, totals.p50Millis());
        figures.put(ComparedMeasure.P99, totals.p99Millis());
        figures.put(ComparedMeasure.WAL, (double) totals.walBytes() / transactions);
        if (totals.cpuSeconds() > 0) {
            figures.put(ComparedMeasure.CPU, 1e6 * totals.cpuSeconds() / transactions);
        }
        return figures;
    }
}
