package io.pgsoak.capture.data;

import io.pgsoak.capture.source.Observation;
import io.pgsoak.capture.source.SourceTable;
import io.pgsoak.capture.source.TableProfile;
import java.util.List;

/**
 * What holds a table's rows: the table itself, or a partition.
 *
 * @param path from the table to it
 * @param size what the twin begins with, at full scale
 * @param growthBytes during the capture
 */
public record TwinLeaf(
        List<SourceTable> path,
        TableProfile profile,
        Observation.Writes writes,
        Observation.Size size,
        long growthBytes) {
    private static final int ROW_OVERHEAD = 28;
    private static final int FEW_DEAD_ROWS = 100;

    /** Dead rows that a snapshot keeps cannot be loaded, so such a table begins as it was before the snapshot. */
    static TwinLeaf of(List<SourceTable> path, TableProfile profile, Observation seen) {
        SourceTable table = path.get(path.size() - 1);
        Observation.Size size = seen.sizeOf(table.name());
        Observation.Writes writes = seen.writesOf(table);
        long growth = size.bytes()
                - seen.sizesAtFirst()
                        .getOrDefault(table.name(), Observation.Size.NONE)
                        .bytes();
        double kept = Math.min(
                (double) growth * seen.heldSeconds() / seen.seconds(),
                (double) size.bytes() * (double) writes.dead() / ((double) writes.dead() + profile.rows() + 1));
        return new TwinLeaf(
                path, profile, writes, kept > 0 ? size.times(1 - kept / (double) size.bytes()) : size, growth);
    }

    public SourceTable table() {
        return path.get(path.size() - 1);
    }

    /** Whether its spare room is mostly dead rows, which no insert can use before a vacuum. */
    boolean awaitsVacuum() {
        double rowBytes = ROW_OVERHEAD
                + profile.columns().values().stream()
                        .mapToDouble(column -> (1 - column.nullShare()) * Math.min(2000, column.width()))
                        .sum();
        double spare = (double) size.heapBytes() / rowBytes - profile.rows();
        // Without widths, the dead rows are held against the live ones.
        return writes.dead() > FEW_DEAD_ROWS
                && (double) writes.dead() >= (profile.columns().isEmpty() ? profile.rows() / 10 : spare / 2);
    }
}
