package io.pgsoak.diagnosis.projection;

import io.pgsoak.model.IdKind;
import java.util.List;
import java.util.Map;

/**
 * A table or a TOAST table as the run left it, and what the load does to it.
 *
 * @param copies how many tables it stands for: more than one for those without series of their own
 * @param options as {@code ALTER TABLE} names them, without the prefix of a TOAST table's
 * @param relations its heap, and then its indexes
 * @param ages of its oldest ids
 */
record TableModel(
        String name,
        int copies,
        Map<String, String> options,
        double rows,
        double deadRows,
        Writes writes,
        Vacuuming vacuuming,
        List<Space> relations,
        Map<IdKind, Double> ages,
        PassCalibration calibration) {
    /**
     * Rows a second.
     *
     * @param growth of the live rows
     * @param deaths the rows that only a vacuum gets rid of, so without those of heap-only updates
     * @param doubt the factor by which the other rates may be off
     */
    record Writes(double inserts, double updates, double hotUpdates, Range growth, double deaths, double doubt) {
        boolean any() {
            return inserts + updates + deaths > 0;
        }
    }

    /** What keeps vacuum from a table, and is taken to go on. */
    enum Obstacle {
        NONE,
        /** Vacuums run, and can remove nothing. */
        HORIZON,
        LOCK,
        /** Its counts never reach a threshold. */
        STATISTICS_RESETS
    }

    /**
     * How it is being vacuumed.
     *
     * @param secondsSinceLast since the last vacuum ended, or the run began
     * @param runningSeconds for how long one has been running; 0 if none is
     * @param manualSeconds the time between VACUUM commands; infinite if there are none
     */
    record Vacuuming(Obstacle obstacle, double secondsSinceLast, double runningSeconds, double manualSeconds) {}

    Space heap() {
        return relations.get(0);
    }

    TableModel with(Map<String, String> other) {
        return new TableModel(name, copies, other, rows, deadRows, writes, vacuuming, relations, ages, calibration);
    }

    TableModel with(PassCalibration other) {
        return new TableModel(name, copies, options, rows, deadRows, writes, vacuuming, relations, ages, other);
    }

    /** Without the growth that is neither live data nor dead rows. */
    TableModel rebuilt() {
        return new TableModel(
                name,
                copies,
                options,
                rows,
                deadRows,
                writes,
                vacuuming,
                relations.stream().map(Space::rebuilt).toList(),
                ages,
                calibration);
    }
}
