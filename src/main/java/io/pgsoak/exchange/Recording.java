package io.pgsoak.exchange;

import static com.google.common.base.Preconditions.checkArgument;

import io.pgsoak.exchange.format.Format;
import io.pgsoak.exchange.track.Track;
import java.util.List;

/** What another tool recorded: one run or several, in one format. */
public record Recording(Format format, List<Track> runs) {
    public Recording {
        runs = List.copyOf(runs);
        checkArgument(!runs.isEmpty(), "a recording has a run");
    }
}
