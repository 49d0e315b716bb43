package io.pgsoak.sample.space;

import io.pgsoak.diagnosis.stats.CompactSizeEstimator;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.SamplerConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One measurement of a table and its B-tree indexes, by the best method that the user's privileges allow. */
final class BloatMeasurement {
    private final SamplerConnection connection;
    private final Readings readings;
    private final long oid;
    private final double maxPages;
    private final Map<Long, CompactSize> measurements = new HashMap<>();
    private double pagesRead;

    /** Takes the most pages that a method which reads a whole relation may read. */
    BloatMeasurement(SamplerConnection connection, Readings readings, long oid, double maxPages) {
        this.connection = connection;
        this.readings = readings;
        this.oid = oid;
        this.maxPages = maxPages;
    }

    /** What was measured, by OID, even if {@link #run} failed half way. */
    Map<Long, CompactSize> measurements() {
        return measurements;
    }

    double pagesRead() {
        return pagesRead;
    }

    void run() {
        for (QueryRow table : connection.rows("survey_table", Map.of("oid", oid))) {
            if (!table.is("known_layout")) {
                readings.unavailable(
                        "Bloat of tables that are not heaps of 8 kB pages", "pgsoak does not know their layout.");
            } else if (table.is("readable") && table.is("runs_others_code")) {
                readings.unavailable(
                        "Bloat of tables that depend on another role's functions",
                        "Reading them could run that code as pgsoak's user, so pgsoak does not.");
            } else if (table.is("readable")) {
                byPages(table);
            } else {
                byExtension(table);
            }
        }
    }

    private void byPages(QueryRow table) {
        PageSample pages = PageSample.of(table.text("name"), table.whole("pages"), connection.major());
        pagesRead += pages.size();
        CompactSize heap = HeapMeasurement.measure(this::scan, table, pages);
        measurements.put(oid, heap);
        for (QueryRow index : indexes()) {
            if (index.is("runs_users_code")) {
                readings.unavailable(
                        "Bloat of indexes on user-defined functions",
                        "Measuring them would run their owner's code as pgsoak's user, so pgsoak does not.");
            } else {
                IndexMeasurement measurement = new IndexMeasurement(index, pages, heap);
                measurements.put(index.whole("oid"), measurement.measure(this::scan));
                pagesRead += measurement.pagesRead();
            }
        }
    }

    private void byExtension(QueryRow table) {
        List<QueryRow> extension = connection.rows("extension", Map.of("name", "pgstattuple"));
        String grant = connection.grant(
                connection.major() < 14
                        ? "SELECT ON ALL TABLES IN SCHEMA " + table.text("schema")
                        : "pg_read_all_data");
        if (extension.isEmpty() || !table.is("may_scan")) {
            readings.unavailable(
                    "Bloat of tables that the user cannot read",
                    grant
                            + " gives it, unless row security hides rows. So does CREATE EXTENSION pgstattuple, with pg_monitor.");
        } else if (table.whole("pages") + table.whole("toast_pages") > maxPages) {
            readings.unavailable(
                    "Bloat of large tables that the user cannot read",
                    "pgstattuple would read them whole. " + grant
                            + " lets pgsoak sample them; or raise sampling.bloatBudget.");
        } else {
            byPgstattuple(extension.get(0).text("schema"), table);
        }
    }

    /** The approximate function reads only the pages that are not all-visible. The budget is charged for all. */
    private void byPgstattuple(String schema, QueryRow table) {
        pagesRead += (double) (table.whole("pages") + table.whole("toast_pages"));
        String toast = table.whole("toast_pages") == 0
                ? "0"
                : "(SELECT table_len - free_space - dead_tuple_len FROM " + schema + ".pgstattuple("
                        + table.whole("toast") + "::regclass))";
        QueryRow heap = connection
                .run(
                        "SELECT approx_tuple_count AS rows, table_len - approx_free_space - dead_tuple_len AS used, "
                                + toast + " AS toast FROM " + schema + ".pgstattuple_approx(" + oid + "::regclass)",
                        0)
                .get(0);
        double rows = (double) heap.whole("rows");
        measurements.put(
                oid,
                new CompactSize(
                        (double) heap.whole("used") * 100 / (double) table.whole("fillfactor")
                                + (double) heap.whole("toast"),
                        rows,
                        CompactSize.Method.PGSTATTUPLE));
        for (QueryRow index : indexes()) {
            if (index.whole("pages") <= maxPages) {
                pagesRead += (double) index.whole("pages");
                QueryRow tree = connection
                        .run(
                                "SELECT 1 + internal_pages + coalesce(leaf_pages * nullif(avg_leaf_density, 'NaN') / "
                                        + index.whole("fillfactor") + ", 0) AS pages FROM " + schema + ".pgstatindex("
                                        + index.whole("oid") + "::regclass)",
                                0)
                        .get(0);
                measurements.put(
                        index.whole("oid"),
                        new CompactSize(
                                (double) tree.whole("pages") * CompactSizeEstimator.PAGE_BYTES,
                                rows,
                                CompactSize.Method.PGSTATTUPLE));
            }
        }
    }

    private List<QueryRow> indexes() {
        return connection.rows("survey_indexes", Map.of("oid", oid));
    }

    private List<QueryRow> scan(String sql) {
        return connection.scan(oid, sql);
    }
}
