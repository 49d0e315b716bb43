package io.pgsoak.load.workload;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/** What the server has acknowledged, in a form that shows afterwards whether it has lost any of that. */
public abstract class CommitLedger {
    /** Commits that are gone, and how many counters they belonged to. */
    public record Loss(long commits, int counters) {}

    private long lostCommits;
    private int lostCounters;
    private boolean unchecked;

    /** If not, no commit of this workload can be told to be lost. */
    public abstract boolean isKept();

    /** Compares with a server that accepts writes. A standby may just be behind. */
    public abstract void compare(Statement statement) throws SQLException;

    public abstract byte[] save();

    /** Goes on from what was saved. That may be a little out of date, which can hide a loss but not feign one. */
    public abstract void restore(byte[] saved);

    /** Notes that a loss may have gone unseen. */
    public final synchronized void markUnchecked() {
        unchecked = true;
    }

    final synchronized void lose(long commits) {
        lostCommits += commits;
        lostCounters++;
    }

    /** What was found to be lost since this was last asked. */
    public final synchronized Optional<Loss> takeLoss() {
        Loss loss = new Loss(lostCommits, lostCounters);
        lostCommits = 0;
        lostCounters = 0;
        return loss.commits == 0 ? Optional.empty() : Optional.of(loss);
    }

    public final synchronized boolean takeUnchecked() {
        boolean was = unchecked;
        unchecked = false;
        return was;
    }
}
