package io.pgsoak.sample.server;

import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Checks the workload's rules on one small part of its data after another, so that no check holds a snapshot for long. */
public final class SliceSampler extends Sampler {
    private final Workload workload;
    private final Set<String> broken = new HashSet<>();
    private long turn;
    private long checked;

    /** Takes the number of the first slice, so that a run which is often restarted does not always check the same. */
    public SliceSampler(Workload workload, Duration every, long firstTurn) {
        super("slices", interval -> every);
        this.workload = workload;
        this.turn = firstTurn;
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        for (Workload.Condition condition : workload.slice(turn++)) {
            QueryRow result = connection.run(condition.count("true"), 1).get(0);
            long violations = result.whole("violations");
            if (violations > 0 && broken.add(condition.name())) {
                readings.event(new Event(
                        Event.Kind.CONDITION_BROKEN,
                        readings.now(),
                        null,
                        condition.name(),
                        "Condition " + condition.name() + " is broken " + Format.count(violations, "time")
                                + " in one slice of the data: " + condition.rule() + " For example: "
                                + Format.oneLine(result.text("example")),
                        Map.of("violations", (double) violations)));
            }
        }
        readings.add(Metric.CONSISTENCY_SLICES.of(), ++checked);
    }
}
