package io.pgsoak.diagnosis.projection;

import io.pgsoak.model.IdKind;
import io.pgsoak.model.ServerSettings;
import java.util.List;
import java.util.Map;

/**
 * A database as the run left it, and its load.
 *
 * @param measuredSharedBuffers in bytes, as they were in the run
 * @param rate the load, as a multiple of the one that was measured
 * @param idsPerSecond at the measured load
 * @param walBytesPerSecond likewise
 * @param heldAgeXids the age of a horizon that is taken to stay where it is; NaN if none is
 */
record ServerModel(
        ServerSettings settings,
        double measuredSharedBuffers,
        double rate,
        List<TableModel> tables,
        Rest rest,
        Map<IdKind, Double> idsPerSecond,
        double walBytesPerSecond,
        double heldAgeXids) {
    /**
     * What the database holds besides those tables: catalogs that are quiet, temporary tables, and partitions that come and go.
     *
     * @param bytes its usual size
     * @param pace in bytes a second, at the measured load
     */
    record Rest(Range bytes, Range pace) {}

    ServerModel with(ServerSettings otherSettings, double otherRate, List<TableModel> otherTables) {
        return new ServerModel(
                otherSettings,
                measuredSharedBuffers,
                otherRate,
                otherTables,
                rest,
                idsPerSecond,
                walBytesPerSecond,
                heldAgeXids);
    }

    /** The size of the tables that are written, with their indexes. */
    double writtenBytes() {
        return tables.stream()
                .filter(table -> table.writes().any())
                .flatMap(table -> table.relations().stream())
                .mapToDouble(Space::bytes)
                .sum();
    }
}
