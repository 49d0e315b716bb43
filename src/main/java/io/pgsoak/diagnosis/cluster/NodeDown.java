package io.pgsoak.diagnosis.cluster;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.service.TargetDown;
import io.pgsoak.history.RecentSeries;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One node of a cluster does not answer, whatever the others get done. */
final class NodeDown extends Detector {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    NodeDown() {
        super(AlertName.TARGET_DOWN, window -> Timing.prompt(Duration.ofSeconds(2)));
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        RecentSeries up = context.series(Metric.TARGET_UP.of());
        Instant since = up.holdsSince(value -> value == 0).orElse(null);
        if (since == null) {
            return up.isEmpty() ? List.of() : context.allClear(name());
        }
        Duration down = Duration.between(since, context.now());
        return down.compareTo(TIMEOUT) < 0
                ? List.of()
                : List.of(TargetDown.refusedProbe(context, down)
                        .orElseGet(() -> Explanation.unknown(
                                        "", "Check that it runs, and that pgsoak's login can reach it. Read its log.")
                                .of(
                                        "target",
                                        Severity.PROBLEM,
                                        "The node has failed every probe for " + Format.duration(down) + ".")));
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        return context.series(Metric.TARGET_UP.of()).holdsSince(up -> up == 0);
    }
}
