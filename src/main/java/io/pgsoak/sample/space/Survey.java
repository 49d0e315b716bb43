package io.pgsoak.sample.space;

import io.pgsoak.analysis.Packing;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One measurement of a table and its B-tree indexes, by the best method that the user's privileges allow. */
final class Survey {
    private final Probe probe;
    private final Readings readings;
    private final long oid;
    private final double mostPages;
    private final Map<Long, Measurement> measurements = new HashMap<>();
    private double pagesRead;

    /** Takes the most pages that a method which reads a whole relation may read. */
    Survey(Probe probe, Readings readings, long oid, double mostPages) {
        this.probe = probe;
        this.readings = readings;
        this.oid = oid;
        this.mostPages = mostPages;
    }

    /** What was measured, by OID, even if {@link #run} failed half way. */
    Map<Long, Measurement> measurements() {
        return measurements;
    }

    double pagesRead() {
        return pagesRead;
    }

    void run() {
        for (Row table : probe.rows("survey_table", Map.of("oid", oid))) {
            if (!table.is("known_layout")) {
                readings.unavailable(
                        "Bloat of tables that are not heaps of 8 kB pages", "pgsoak does not know their layout.");
            } else if (table.is("readable")) {
                byPages(table);
            } else {
                byExtension(table);
            }
        }
    }

    private void byPages(Row table) {
        PageSample pages = PageSample.of(table.text("name"), table.whole("pages"), probe.major());
        pagesRead += pages.size();
        Measurement heap = HeapSurvey.measure(probe, table, pages);
        measurements.put(oid, heap);
        for (Row index : indexes()) {
            if (index.is("runs_users_code")) {
                readings.unavailable(
                        "Bloat of indexes on user-defined functions",
                        "Measuring them would run their owner's code as pgsoak's user, so pgsoak does not.");
            } else {
                IndexSurvey survey = new IndexSurvey(index, pages, heap);
                measurements.put(index.whole("oid"), survey.measure(probe));
                pagesRead += survey.pagesRead();
            }
        }
    }

    private void byExtension(Row table) {
        List<Row> extension = probe.rows("extension", Map.of("name", "pgstattuple"));
        String grant = probe.grant(
                probe.major() < 14 ? "SELECT ON ALL TABLES IN SCHEMA " + table.text("schema") : "pg_read_all_data");
        if (extension.isEmpty() || !table.is("may_scan")) {
            readings.unavailable(
                    "Bloat of tables that the user cannot read",
                    grant
                            + " gives it, unless row security hides rows. So does CREATE EXTENSION pgstattuple, with pg_monitor.");
        } else if (table.whole("pages") + table.whole("toast_pages") > mostPages) {
            readings.unavailable(
                    "Bloat of large tables that the user cannot read",
                    "pgstattuple would read them whole. " + grant
                            + " lets pgsoak sample them; or raise sampling.bloatBudget.");
        } else {
            byPgstattuple(extension.get(0).text("schema"), table);
        }
    }

    /** The approximate function reads only the pages that are not all-visible. The budget is charged for all. */
    private void byPgstattuple(String schema, Row table) {
        pagesRead += (double) (table.whole("pages") + table.whole("toast_pages"));
        String toast = table.whole("toast_pages") == 0
                ? "0"
                : "(SELECT table_len - free_space - dead_tuple_len FROM " + schema + ".pgstattuple("
                        + table.whole("toast") + "::regclass))";
        Row heap = probe.run(
                        "SELECT approx_tuple_count AS rows, table_len - approx_free_space - dead_tuple_len AS used, "
                                + toast + " AS toast FROM " + schema + ".pgstattuple_approx(" + oid + "::regclass)",
                        0)
                .get(0);
        double rows = (double) heap.whole("rows");
        measurements.put(
                oid,
                new Measurement(
                        (double) heap.whole("used") * 100 / (double) table.whole("fillfactor")
                                + (double) heap.whole("toast"),
                        rows,
                        Measurement.Method.PGSTATTUPLE));
        for (Row index : indexes()) {
            if (index.whole("pages") <= mostPages) {
                pagesRead += (double) index.whole("pages");
                Row tree = probe.run(
                                "SELECT 1 + internal_pages + coalesce(leaf_pages * nullif(avg_leaf_density, 'NaN') / "
                                        + index.whole("fillfactor") + ", 0) AS pages FROM " + schema + ".pgstatindex("
                                        + index.whole("oid") + "::regclass)",
                                0)
                        .get(0);
                measurements.put(
                        index.whole("oid"),
                        new Measurement(
                                (double) tree.whole("pages") * Packing.PAGE_BYTES,
                                rows,
                                Measurement.Method.PGSTATTUPLE));
            }
        }
    }

    private List<Row> indexes() {
        return probe.rows("survey_indexes", Map.of("oid", oid));
    }
}
