package io.pgsoak.diagnosis.service;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Event;
import io.pgsoak.model.Severity;
import java.util.List;

/** The server has lost commits that it had acknowledged. They stay lost, so the alert never resolves. */
public final class CommitsLost extends PermanentFault {
    public CommitsLost() {
        super(AlertName.COMMITS_LOST, Event.Kind.COMMITS_LOST);
    }

    @Override
    Finding finding(List<Event> losses, String schema) {
        boolean allowed = losses.stream().allMatch(loss -> loss.subject().equals("asynchronous"));
        Explanation explanation = allowed
                ? Explanation.unknown(
                        "synchronous_commit is off, which allows a crash to lose the last commits.",
                        "Turn synchronous_commit on if the application cannot afford that.")
                : Explanation.unknown(
                        "synchronous_commit does not explain it.",
                        "After a failover, the standby was behind: use synchronous replication. After a crash, check fsync, whether the disks honour a flush, and whether a script sets synchronous_commit itself or writes only unlogged tables.");
        return explanation.of(
                schema,
                allowed ? Severity.NOTICE : Severity.PROBLEM,
                losses.get(0).text() + (losses.size() == 1 ? "" : " It is not the first loss."));
    }
}
