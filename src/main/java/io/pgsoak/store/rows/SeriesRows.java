package io.pgsoak.store.rows;

import io.pgsoak.model.Labelled;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** The table {@code series}: the numbers by which a run's frames name their series. */
final class SeriesRows {

    /** One series of one source. */
    record Entry(String source, SeriesKey key) {}

    private SeriesRows() {}

    /** A run's series by number. One whose metric this program does not know is left out. */
    static Map<Integer, Entry> load(Handle handle, String runId) {
        return handle.select("SELECT * FROM series WHERE run_id = ?", runId)
                .reduceResultSet(new HashMap<Integer, Entry>(), (entries, row, context) -> {
                    Optional<Metric> metric = Labelled.find(Metric.class, row.getString("metric"));
                    if (metric.isPresent()) {
                        entries.put(
                                row.getInt("number"),
                                new Entry(
                                        row.getString("source"),
                                        metric.get().of(JsonColumns.texts(row.getString("labels")))));
                    }
                    return entries;
                });
    }

    static int insert(Handle handle, String runId, Entry entry) {
        int number = handle.select("SELECT coalesce(max(number), 0) + 1 FROM series WHERE run_id = ?", runId)
                .mapTo(int.class)
                .one();
        handle.execute(
                "INSERT INTO series VALUES (?, ?, ?, ?, ?)",
                runId,
                number,
                entry.source(),
                entry.key().metric().label(),
                JsonColumns.write(entry.key().labels()));
        return number;
    }
}
