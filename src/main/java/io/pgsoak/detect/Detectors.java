package io.pgsoak.detect;

import io.pgsoak.analysis.Fall;
import io.pgsoak.detect.disk.CheckpointsForced;
import io.pgsoak.detect.disk.DiskFilling;
import io.pgsoak.detect.disk.WalRetained;
import io.pgsoak.detect.service.CommitsLost;
import io.pgsoak.detect.service.DataInconsistent;
import io.pgsoak.detect.service.ErrorsRising;
import io.pgsoak.detect.service.LatencyRising;
import io.pgsoak.detect.service.MemoryGrowing;
import io.pgsoak.detect.service.NodeDown;
import io.pgsoak.detect.service.StandbyLagging;
import io.pgsoak.detect.service.TargetDown;
import io.pgsoak.detect.throughput.CheckpointStall;
import io.pgsoak.detect.throughput.DriverLost;
import io.pgsoak.detect.throughput.DriverSaturated;
import io.pgsoak.detect.throughput.RateNotMet;
import io.pgsoak.detect.throughput.ThroughputFall;
import io.pgsoak.detect.throughput.ThroughputStall;
import io.pgsoak.detect.throughput.ThroughputVariance;
import io.pgsoak.detect.vacuum.BloatGrowing;
import io.pgsoak.detect.vacuum.HorizonHeld;
import io.pgsoak.detect.vacuum.VacuumBehind;
import io.pgsoak.detect.vacuum.WraparoundRisk;
import io.pgsoak.model.alert.AlertName;
import java.util.List;
import java.util.stream.Stream;

/** Every detector. */
final class Detectors {

    private Detectors() {}

    /** A new one of each. One may rest on the alerts of those before it. */
    static List<Detector> all() {
        return List.of(
                new TargetDown(),
                new CommitsLost(),
                new DataInconsistent(),
                new ErrorsRising(),
                new MemoryGrowing(),
                new HorizonHeld(),
                new VacuumBehind(),
                new BloatGrowing(),
                new WraparoundRisk(),
                new WalRetained(),
                new CheckpointsForced(),
                new StandbyLagging(),
                new DiskFilling(),
                new DriverLost(),
                new ThroughputStall(),
                new DriverSaturated(),
                new CheckpointStall(),
                new RateNotMet(),
                new ThroughputFall(AlertName.THROUGHPUT_SHIFT, Fall.Shape.STEP),
                new ThroughputFall(AlertName.THROUGHPUT_DECAY, Fall.Shape.SLOPE),
                new ThroughputVariance(),
                new LatencyRising());
    }

    static List<Detector> ofNode() {
        return Stream.concat(
                        Stream.of(new NodeDown()),
                        all().stream().filter(detector -> detector.name().isOfANode()))
                .toList();
    }
}
