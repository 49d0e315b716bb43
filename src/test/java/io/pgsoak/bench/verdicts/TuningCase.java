package io.pgsoak.bench.verdicts;

import com.google.common.base.Splitter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What a seed of the tuning trial has wrong with it. Of 18 seeds in a row, ten can be cured, five are healthy and three are beyond any setting. */
enum TuningCase {
    TABLE_AUTOVACUUM_OFF(Fault.TABLE_AUTOVACUUM_OFF),
    TOAST_AUTOVACUUM_OFF(Fault.TOAST_AUTOVACUUM_OFF),
    HIGH_THRESHOLD(Fault.HIGH_THRESHOLD),
    COST_THROTTLING(Fault.COST_THROTTLING),
    SERVER_AUTOVACUUM_OFF("autovacuum=off"),
    SERVER_HIGH_THRESHOLD("autovacuum_vacuum_scale_factor=100,autovacuum_vacuum_insert_threshold=-1"),
    SERVER_COST_THROTTLING("autovacuum_vacuum_cost_delay=100,autovacuum_vacuum_cost_limit=2"),
    LONG_NAP("autovacuum_naptime=1d"),
    /** The second fault shows only once the first is cured. */
    OFF_AND_THROTTLED(Fault.COST_THROTTLING, "autovacuum=off"),
    THRESHOLD_AND_LONG_NAP(Fault.HIGH_THRESHOLD, "autovacuum_naptime=1d"),
    HEALTHY(""),
    HELD_SNAPSHOT(Fault.HELD_SNAPSHOT),
    CONFLICTING_LOCK(Fault.CONFLICTING_LOCK),
    LIVE_GROWTH("");

    private static final int HEALTHY_SEEDS = 5;

    private final Fault fault;
    private final String settings;

    TuningCase(Fault fault) {
        this(fault, "");
    }

    TuningCase(String settings) {
        this(null, settings);
    }

    TuningCase(Fault fault, String settings) {
        this.fault = fault;
        this.settings = settings;
    }

    static TuningCase of(long seed) {
        List<TuningCase> round = new ArrayList<>(List.of(values()));
        round.addAll(round.indexOf(HEALTHY), Collections.nCopies(HEALTHY_SEEDS - 1, HEALTHY));
        return round.get(Math.floorMod(seed, round.size()));
    }

    boolean isCurable() {
        return compareTo(HEALTHY) < 0;
    }

    /** What the seeded trial does to the server is here part of the load, since each trial has a new server. */
    Load draw(long seed, Duration duration) {
        Load load = Load.drawPlain(
                seed,
                duration,
                fault != null
                        ? fault.shapes
                        : this == HEALTHY ? Shape.HEALTHY : this == LIVE_GROWTH ? List.of(Shape.LOG) : Shape.CHURNING);
        load.settings.putAll(
                Splitter.on(',').omitEmptyStrings().withKeyValueSeparator('=').split(settings));
        if (fault != null) {
            load.faults.put(fault, fault.addTo(load));
        }
        for (Action action : load.actions) {
            if (action.seconds() == 0) {
                load.setup("%s;", action.sql());
            } else {
                load.schedule.add("{sql: '" + action.sql() + "', for: 1d}");
            }
        }
        return load;
    }
}
