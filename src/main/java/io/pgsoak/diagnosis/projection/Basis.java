package io.pgsoak.diagnosis.projection;

import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Says what a projection takes for granted, and what it has no basis for. */
final class Basis {
    /** A table that is under this share of the database then is not worth a word. */
    private static final double NOTABLE_SHARE = 0.02;
    /** The tables that are modelled should account for most of the growth. */
    private static final double NOTABLE_REST = 0.1;

    private static final double BRIEF_SECONDS = 300;
    private static final double NEAR_CAPACITY = 0.7;

    private Basis() {}

    static List<String> of(
            Observations seen, ServerFit fit, Courses courses, DiskRoom disk, double memoryBytes, double agedSeconds) {
        List<String> basis = new ArrayList<>();
        ServerModel model = courses.model();
        Course likely = courses.likely();
        double tps = fit.rate(Metric.THROUGHPUT_TPS.of());
        basis.add("The load goes on as in the last " + Format.seconds(seen.seconds() - fit.from) + ", at "
                + Format.number(tps) + " tps"
                + (model.rate() == 1
                        ? "."
                        : ", but with " + Format.number(model.rate())
                                + " times the writes. Only a run shows whether the server can do "
                                + Format.number(tps * model.rate()) + " tps."));
        if (seen.seconds() < BRIEF_SECONDS) {
            basis.add("That is brief: a table that is seldom written may seem to stand still.");
        }
        if (agedSeconds > 0) {
            basis.add(
                    "The data had been aged by " + Format.seconds(agedSeconds) + ", which these times come on top of.");
        }
        double then = likely.bytes[likely.bytes.length - 1];
        double rest = model.rest().pace().likely() * model.rate() * likely.times[likely.times.length - 1];
        if (model.tables().isEmpty()) {
            basis.add("No table's rows and vacuums are known to last, so the size is a straight line.");
        } else if (rest > NOTABLE_REST * (then - likely.bytes[0])) {
            basis.add(Format.bytes(rest)
                    + " of the growth is outside the tables that are modelled, and is a straight line.");
        }
        if (fit.dropsTables) {
            basis.add("Tables are dropped, as partitions are. Those that come and go count by their total size alone.");
        }
        List<String> unseen =
                names(likely, then, table -> table.model.calibration().doubt() == PassCalibration.DOUBT_IF_UNSEEN);
        if (!unseen.isEmpty()) {
            basis.add("No vacuum of " + Format.list(unseen)
                    + " was measured, so its cost is worked out from the pages, within a factor of "
                    + Format.number(PassCalibration.DOUBT_IF_UNSEEN)
                    + ". A longer run, with the server's log at hand, narrows that.");
        }
        List<String> unsettled = names(
                likely,
                then,
                table -> table.model.writes().growth().likely()
                                < table.model.writes().deaths()
                        && table.model.writes().deaths() * seen.seconds() < table.model.rows() / 2);
        if (!unsettled.isEmpty()) {
            basis.add("The run rewrote under half of " + Format.list(unsettled)
                    + ", which is too little to show how pruning and the indexes settle. workload.age shows that.");
        }
        model.tables().stream()
                .filter(table -> table.copies() > 1)
                .forEach(table -> basis.add("The " + Format.number(table.copies()) + " tables in " + Metric.OTHERS
                        + " are taken to be alike, and to have no options of their own."));
        List<String> byHand = model.tables().stream()
                .filter(table -> Double.isFinite(table.vacuuming().manualSeconds()))
                .map(TableModel::name)
                .toList();
        if (!byHand.isEmpty()) {
            basis.add("VACUUM commands keep coming for " + Format.list(byHand) + ".");
        }
        if (Stream.of(likely.loads).anyMatch(load -> load.share() > NEAR_CAPACITY && load.share() < 2)) {
            basis.add(
                    "Autovacuum is near its capacity, where a small difference decides whether tables level off. Go by the range.");
        }
        if (seen.missesSequences) {
            basis.add("The run could not read every sequence, so one of those may run out unseen.");
        }
        if (!disk.isKnown()) {
            basis.add("The size of the disk is not known. Give it with --set target.diskCapacity=SIZE.");
        }
        if (Double.isNaN(memoryBytes)) {
            basis.add("The server's memory is not known. Give it with --set target.managed.memory=SIZE.");
        }
        return basis;
    }

    /** Of the tables that are written and of some size, the largest first. */
    private static List<String> names(Course course, double databaseBytes, Predicate<SimulatedTable> test) {
        return course.tables.stream()
                .filter(table -> table.model.copies() == 1
                        && table.model.writes().any()
                        && table.totalBytes() > NOTABLE_SHARE * databaseBytes)
                .filter(test)
                .sorted(Comparator.comparingDouble(table -> -table.totalBytes()))
                .map(table -> table.model.name())
                .toList();
    }
}
