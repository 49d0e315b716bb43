package io.pgsoak.load.pgbench;

import io.pgsoak.load.pgbench.script.ScriptCommand;
import io.pgsoak.load.workload.StatementTimer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A timer for each statement of a run's scripts, up to a limit. */
final class ScriptTimers {
    private static final int MAX_TIMERS = 1000;

    private final List<StatementTimer> all = new ArrayList<>();
    private final List<List<@Nullable StatementTimer>> byStep = new ArrayList<>();

    ScriptTimers(List<PgbenchConfig.Part> parts) {
        for (PgbenchConfig.Part part : parts) {
            List<@Nullable StatementTimer> timers = new ArrayList<>();
            for (ScriptCommand step : part.script().steps()) {
                StatementTimer timer = null;
                if (step instanceof ScriptCommand.Send send && all.size() < MAX_TIMERS) {
                    timer = new StatementTimer(
                            part.type() + " line " + send.line(), send.sql().parameterized());
                    all.add(timer);
                }
                timers.add(timer);
            }
            byStep.add(timers);
        }
    }

    List<StatementTimer> all() {
        return all;
    }

    void record(int part, int step, long nanos) {
        StatementTimer timer = byStep.get(part).get(step);
        if (timer != null) {
            timer.record(nanos);
        }
    }
}
