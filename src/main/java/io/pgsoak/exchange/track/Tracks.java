package io.pgsoak.exchange.track;

import io.pgsoak.exchange.text.Lines;
import io.pgsoak.model.Words;
import java.util.ArrayList;
import java.util.List;

/** What has been read from one file: a track for each run in it. */
public final class Tracks {
    private final Lines lines;
    private final Budget budget;
    private final List<Track> tracks = new ArrayList<>();

    public Tracks(Lines lines, Budget budget) {
        this.lines = lines;
        this.budget = budget;
    }

    /** Those that hold an interval. */
    public List<Track> list() {
        return tracks.stream().filter(track -> track.intervals() > 0).toList();
    }

    Lines lines() {
        return lines;
    }

    Budget budget() {
        return budget;
    }

    Track begin(int step) {
        if (tracks.size() == Budget.MOST_RUNS) {
            throw lines.wrong(
                    "the time has started again " + Words.count(Budget.MOST_RUNS, "time"),
                    "If several programs wrote to this file at once, give each one's lines as a file of its own.");
        }
        Track track = new Track(step, budget);
        tracks.add(track);
        return track;
    }
}
