package io.pgsoak.diagnosis.service;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The server has lost commits that it had acknowledged. They stay lost, so the alert never resolves. */
public final class CommitsLost implements Detector {
    @Override
    public AlertName name() {
        return AlertName.COMMITS_LOST;
    }

    @Override
    public Timing timing(Duration window) {
        return Timing.prompt(Duration.ZERO);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        return in(context.recent(), context.config().target().schema());
    }

    @Override
    public Optional<Finding> onInput(EngineInput input, RecentHistory recent, RunTrend trend, String schema) {
        return input instanceof Event event && event.kind() == Event.Kind.COMMITS_LOST
                ? in(recent, schema).stream().findFirst()
                : Optional.empty();
    }

    private static List<Finding> in(RecentHistory recent, String schema) {
        List<Event> losses = recent.events(Event.Kind.COMMITS_LOST, Instant.EPOCH);
        if (losses.isEmpty()) {
            return List.of();
        }
        boolean allowed = losses.stream().allMatch(loss -> loss.subject().equals("asynchronous"));
        Explanation explanation = allowed
                ? Explanation.unknown(
                        "synchronous_commit is off, which allows a crash to lose the last commits.",
                        "Turn synchronous_commit on if the application cannot afford that.")
                : Explanation.unknown(
                        "synchronous_commit does not explain it.",
                        "After a failover, the standby was behind: use synchronous replication. After a crash, check fsync, whether the disks honour a flush, and whether a script sets synchronous_commit itself or writes only unlogged tables.");
        return List.of(explanation.of(
                schema,
                allowed ? Severity.NOTICE : Severity.PROBLEM,
                losses.get(0).text() + (losses.size() == 1 ? "" : " It is not the first loss.")));
    }
}
