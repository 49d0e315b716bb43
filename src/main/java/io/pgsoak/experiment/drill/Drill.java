package io.pgsoak.experiment.drill;

import io.pgsoak.run.fault.Fault;
import java.time.Duration;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A fault, the load under which it is caused, and what the detectors should make of it.
 *
 * @param explanation what happens, as a sentence
 * @param expected null for a control, in which nothing is wrong
 */
public record Drill(
        String name,
        String explanation,
        DrillLoad drillLoad,
        Fault fault,
        @Nullable Expectation expected) {
    /** Throughput that is flat out has no rate to be held to, so the detectors must first learn what is usual. */
    private static final double FLAT_OUT_LEAD_IN_WINDOWS = 3;

    private static final double LEAD_IN_WINDOWS = 1.25;
    private static final double SPREAD_WINDOWS = 0.5;

    /** How long all is well before the injection. The seed moves it against the samples, naptimes and checkpoints. */
    Duration leadIn(Duration window, long seed) {
        double windows = (drillLoad.isFlatOut() ? FLAT_OUT_LEAD_IN_WINDOWS : LEAD_IN_WINDOWS)
                + new SplittableRandom(31 * seed + name.hashCode()).nextDouble(SPREAD_WINDOWS);
        return Duration.ofMillis(Math.round(windows * (double) window.toMillis()));
    }

    /** The same drill under another load, if it makes sense there. */
    Optional<Drill> under(DrillLoad.Source source) {
        return drillLoad.from(source).map(other -> new Drill(name, explanation, other, fault, expected));
    }
}
