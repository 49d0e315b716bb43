package io.pgsoak.detect.throughput;

import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Severity;
import java.util.List;

/** pgsoak is what limits the load. That is a notice, since it says nothing against the server. */
public final class DriverSaturated implements Detector {
    @Override
    public AlertName name() {
        return AlertName.DRIVER_SATURATED;
    }

    @Override
    public List<Finding> judge(Scene scene) {
        if (!scene.covers(scene.window()) || scene.isInterrupted()) {
            return List.of();
        }
        return Strain.over(scene, scene.window())
                .explain()
                .map(why -> List.of(why.of(
                        Scene.WORKLOAD,
                        Severity.NOTICE,
                        "Over " + Words.duration(scene.window()) + ", the driver was the limit.")))
                .orElseGet(() -> scene.allClear(name()));
    }
}
