package io.pgsoak.report.compare;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;

/** One configuration in a comparison: a run, or a group of repeats. */
public record Side(String label, List<ComparedRun> runs) {
    public Side {
        checkArgument(!runs.isEmpty(), "a side needs a run");
        runs = List.copyOf(runs);
    }
}
