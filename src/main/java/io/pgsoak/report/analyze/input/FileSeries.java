package io.pgsoak.report.analyze.input;

import io.pgsoak.model.Format;
import java.util.ArrayList;
import java.util.List;

/** What has been read from one file: a track for each run in it. */
public final class FileSeries {
    private final LineReader lines;
    private final MemoryBudget budget;
    private final List<ThroughputSeries> allSeries = new ArrayList<>();

    public FileSeries(LineReader lines, MemoryBudget budget) {
        this.lines = lines;
        this.budget = budget;
    }

    /** Those that hold an interval. */
    public List<ThroughputSeries> list() {
        return allSeries.stream().filter(series -> series.intervals() > 0).toList();
    }

    LineReader lines() {
        return lines;
    }

    MemoryBudget budget() {
        return budget;
    }

    ThroughputSeries begin(int step) {
        if (allSeries.size() == MemoryBudget.MAX_RUNS) {
            throw lines.wrong(
                    "the time has started again " + Format.count(MemoryBudget.MAX_RUNS, "time"),
                    "If several programs wrote to this file at once, give each one's lines as a file of its own.");
        }
        ThroughputSeries series = new ThroughputSeries(step, budget);
        allSeries.add(series);
        return series;
    }
}
