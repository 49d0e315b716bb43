package io.pgsoak.detect.throughput;

import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.model.Event;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.util.List;

/**
 * A driver has stopped reporting. Without drivers there are no ticks, so an event raises the alert, and this only resolves it.
 * It is a notice, since it says nothing against the server.
 */
public final class DriverLost implements Detector {
    public static Finding of(Event loss) {
        return Explanation.unknown(
                        "",
                        "Look at the drivers' machines and logs. Seconds that lack a share of the load are not judged.")
                .of(loss.subject(), Severity.NOTICE, loss.text());
    }

    @Override
    public AlertName name() {
        return AlertName.DRIVER_LOST;
    }

    @Override
    public Timing timing(Duration window) {
        return Timing.prompt(Duration.ofSeconds(10));
    }

    @Override
    public List<Finding> judge(Scene scene) {
        return scene.lacksShares()
                ? List.of()
                : scene.alerts().firing(name()).stream()
                        .filter(alert -> alert.firedAt().isBefore(scene.now()))
                        .map(alert -> Finding.clear(alert.subject()))
                        .toList();
    }
}
