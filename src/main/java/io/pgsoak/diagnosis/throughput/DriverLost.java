package io.pgsoak.diagnosis.throughput;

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
import java.util.List;
import java.util.Optional;

/**
 * A driver has stopped reporting. Without drivers there are no ticks, so an event raises the alert, and this only resolves it.
 * It is a notice, since it says nothing against the server.
 */
public final class DriverLost extends Detector {

    public DriverLost() {
        super(AlertName.DRIVER_LOST, window -> Timing.prompt(Duration.ofSeconds(10)));
    }

    @Override
    public Optional<Finding> onInput(EngineInput input, RecentHistory recent, RunTrend trend, String schema) {
        return input instanceof Event loss && loss.kind() == Event.Kind.DRIVER_LOST
                ? Optional.of(Explanation.unknown(
                                "",
                                "Look at the drivers' machines and logs. Seconds that lack a share of the load are not judged.")
                        .of(loss.subject(), Severity.NOTICE, loss.text()))
                : Optional.empty();
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        return context.lacksShares()
                ? List.of()
                : context.alerts().firing(name()).stream()
                        .filter(alert -> alert.firedAt().isBefore(context.now()))
                        .map(alert -> Finding.clear(alert.subject()))
                        .toList();
    }
}
