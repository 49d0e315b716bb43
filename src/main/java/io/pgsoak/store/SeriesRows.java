package io.pgsoak.store;

import com.google.common.collect.Maps;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.postgres.Sql;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/** The table {@code series}: the numbers by which a run's frames name their series. */
final class SeriesRows {

    /** One series of one source. */
    record Entry(String source, SeriesKey key) {}

    private static final int MAX_SERIES = 200_000;
    private static final int FIRST_KEPT = 20_000;
    private static final Map<String, Metric> METRICS = Maps.uniqueIndex(List.of(Metric.values()), Metric::label);

    private SeriesRows() {}

    /**
     * A run's series.
     *
     * @param own by number
     * @param summed the numbers that are read as one of the others' counters, for each of those
     */
    record Loaded(Map<Integer, Entry> own, Map<Entry, BitSet> summed) {}

    /**
     * One whose metric this program does not know is left out. Release 0.1.0 gave series to every table and slot that came
     * and went, more than a heap holds. Of such a run only the first keep their names, and those that are still there.
     *
     * @param present the numbers in the run's last frames
     */
    static Loaded load(Handle handle, String runId, Supplier<Set<Integer>> present) {
        boolean tooMany = lastNumber(handle, runId) > MAX_SERIES;
        Set<Integer> kept = tooMany ? present.get() : Set.of();
        return handle.select("SELECT number, source, metric, labels FROM series WHERE run_id = ?", runId)
                .reduceResultSet(new Loaded(new HashMap<>(), new HashMap<>()), (loaded, row, context) -> {
                    int number = row.getInt(1);
                    Metric metric = METRICS.get(row.getString(3));
                    if (metric == null) {
                        return loaded;
                    }
                    if (!tooMany || number <= FIRST_KEPT || kept.contains(number) || !comesAndGoes(metric)) {
                        loaded.own.put(
                                number, new Entry(row.getString(2), metric.of(JsonColumns.texts(row.getString(4)))));
                    } else if (metric.kind() == Metric.Kind.COUNTER) {
                        loaded.summed
                                .computeIfAbsent(
                                        new Entry(row.getString(2), metric.of(Metric.OTHERS)), unused -> new BitSet())
                                .set(number);
                    }
                    return loaded;
                });
    }

    static int insert(Handle handle, String runId, Entry entry) {
        int number = lastNumber(handle, runId) + 1;
        handle.execute(
                "INSERT INTO series VALUES (?, ?, ?, ?, ?)",
                runId,
                number,
                entry.source(),
                entry.key().metric().label(),
                JsonColumns.write(entry.key().labels()));
        return number;
    }

    private static boolean comesAndGoes(Metric metric) {
        return metric.isPerRelation()
                || metric.labelNames().equals(List.of("slot"))
                || metric.labelNames().equals(List.of("standby"));
    }

    private static int lastNumber(Handle handle, String runId) {
        return (int) Sql.number(handle, "SELECT coalesce(max(number), 0) FROM series WHERE run_id = ?", runId);
    }
}
