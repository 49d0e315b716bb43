package io.pgsoak.diagnosis;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.disk.CheckpointsForced;
import io.pgsoak.diagnosis.disk.DecodingSpills;
import io.pgsoak.diagnosis.disk.DiskFilling;
import io.pgsoak.diagnosis.disk.WalRetained;
import io.pgsoak.diagnosis.service.CommitsLost;
import io.pgsoak.diagnosis.service.ConnectionsExpireTogether;
import io.pgsoak.diagnosis.service.CounterRunningOut;
import io.pgsoak.diagnosis.service.DataInconsistent;
import io.pgsoak.diagnosis.service.ErrorsRising;
import io.pgsoak.diagnosis.service.LatencyRising;
import io.pgsoak.diagnosis.service.MemoryGrowing;
import io.pgsoak.diagnosis.service.StandbyLagging;
import io.pgsoak.diagnosis.service.TargetDown;
import io.pgsoak.diagnosis.statement.HotUpdatesLost;
import io.pgsoak.diagnosis.statement.StatementSlower;
import io.pgsoak.diagnosis.stats.ThroughputDrop;
import io.pgsoak.diagnosis.throughput.CheckpointStall;
import io.pgsoak.diagnosis.throughput.DriverLost;
import io.pgsoak.diagnosis.throughput.DriverSaturated;
import io.pgsoak.diagnosis.throughput.RateNotMet;
import io.pgsoak.diagnosis.throughput.ThroughputFall;
import io.pgsoak.diagnosis.throughput.ThroughputStall;
import io.pgsoak.diagnosis.throughput.ThroughputVariance;
import io.pgsoak.diagnosis.vacuum.BloatGrowing;
import io.pgsoak.diagnosis.vacuum.HorizonHeld;
import io.pgsoak.diagnosis.vacuum.VacuumBehind;
import io.pgsoak.diagnosis.vacuum.WraparoundRisk;
import io.pgsoak.model.AlertName;
import java.util.List;

/** Every detector. */
final class Detectors {

    private Detectors() {}

    /** A new one of each. One may rest on the alerts of those before it. */
    static List<Detector> all() {
        return List.of(
                new TargetDown(),
                new CommitsLost(),
                new DataInconsistent(),
                new CounterRunningOut(),
                new ConnectionsExpireTogether(),
                new ErrorsRising(),
                new MemoryGrowing(),
                new HorizonHeld(),
                new VacuumBehind(),
                new BloatGrowing(),
                new HotUpdatesLost(),
                new WraparoundRisk(),
                new WalRetained(),
                new DecodingSpills(),
                new CheckpointsForced(),
                new StandbyLagging(),
                new DiskFilling(),
                new DriverLost(),
                new ThroughputStall(),
                new DriverSaturated(),
                new StatementSlower(),
                new CheckpointStall(),
                new RateNotMet(),
                new ThroughputFall(AlertName.THROUGHPUT_SHIFT, ThroughputDrop.Shape.STEP),
                new ThroughputFall(AlertName.THROUGHPUT_DECAY, ThroughputDrop.Shape.SLOPE),
                new ThroughputVariance(),
                new LatencyRising());
    }
}
