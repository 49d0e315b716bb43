package io.pgsoak.report.analyze;

import static com.google.common.base.Preconditions.checkArgument;

import io.pgsoak.report.analyze.input.ThroughputSeries;
import java.util.List;

/** What another tool recorded: one run or several, in one format. */
public record Recording(ResultFormat format, List<ThroughputSeries> runs) {
    public Recording {
        runs = List.copyOf(runs);
        checkArgument(!runs.isEmpty(), "a recording has a run");
    }
}
