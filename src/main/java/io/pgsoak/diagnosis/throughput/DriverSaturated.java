package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Severity;
import java.util.List;

/** pgsoak is what limits the load. That is a notice, since it says nothing against the server. */
public final class DriverSaturated extends Detector {

    public DriverSaturated() {
        super(AlertName.DRIVER_SATURATED);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        if (!context.covers(context.window()) || context.isInterrupted()) {
            return List.of();
        }
        return DriverSaturationCheck.over(context, context.window())
                .explain()
                .map(why -> List.of(why.of(
                        DetectorContext.WORKLOAD,
                        Severity.NOTICE,
                        "Over " + Format.duration(context.window()) + ", the driver was the limit.")))
                .orElseGet(() -> context.allClear(name()));
    }
}
