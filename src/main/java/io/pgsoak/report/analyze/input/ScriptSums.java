package io.pgsoak.report.analyze.input;

import io.pgsoak.model.Tick;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What each script of a run did, second by second. When that gets too much to hold, the seconds are merged. */
public final class ScriptSums {
    /** Over all scripts. A week with five of them then has steps of about a minute. */
    private static final int MAX_CELLS = 50_000;

    /** For each step, by its first second, and each script in it. */
    private final NavigableMap<Long, Map<Integer, Sums>> steps = new TreeMap<>();

    private final SortedSet<Integer> scripts = new TreeSet<>();
    private long stepSeconds = 1;
    private int cells;

    private static final class Sums {
        double done;
        double latencySeconds;
        double failed;
    }

    public void add(long second, int script, double done, double latencySeconds, double failed) {
        Map<Integer, Sums> step =
                steps.computeIfAbsent(second - Math.floorMod(second, stepSeconds), unused -> new HashMap<>());
        Sums sums = step.get(script);
        if (sums == null) {
            sums = new Sums();
            step.put(script, sums);
            scripts.add(script);
            cells++;
        }
        sums.done += done;
        sums.latencySeconds += latencySeconds;
        sums.failed += failed;
        if (cells > MAX_CELLS) {
            widen(2 * stepSeconds);
        }
    }

    /** Adds those of another thread of the same run. */
    void add(ScriptSums other) {
        if (other.stepSeconds > stepSeconds) {
            widen(other.stepSeconds);
        }
        addAll(other.steps);
    }

    /** The steps that begin in an interval, by script; null if the run has only one script. */
    public @Nullable List<Tick.TypeSums> between(long from, long to) {
        if (scripts.size() < 2) {
            return null;
        }
        List<Tick.TypeSums> found = new ArrayList<>();
        steps.subMap(from, to)
                .values()
                .forEach(step -> step.forEach((script, sums) ->
                        found.add(new Tick.TypeSums("script " + script, sums.done, sums.latencySeconds, sums.failed))));
        return found;
    }

    private void widen(long seconds) {
        Map<Long, Map<Integer, Sums>> finer = new TreeMap<>(steps);
        steps.clear();
        cells = 0;
        stepSeconds = seconds;
        addAll(finer);
    }

    private void addAll(Map<Long, Map<Integer, Sums>> more) {
        more.forEach((second, step) ->
                step.forEach((script, sums) -> add(second, script, sums.done, sums.latencySeconds, sums.failed)));
    }
}
