package io.pgsoak.diagnosis.projection;

import io.pgsoak.diagnosis.projection.TableModel.Obstacle;
import io.pgsoak.model.IdKind;
import io.pgsoak.model.ServerSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Models that are made up, with rows of 100 bytes and index entries of 20. */
final class Models {
    static final double ROW = 100;
    static final double ENTRY = 20;
    static final double DAY = 86_400;

    private Models() {}

    /** One that is updated at random, never heap-only. */
    static TableModel updated(String name, double rows, double perSecond) {
        return table(name, rows, new TableModel.Writes(0, perSecond, 0, Range.ZERO, perSecond, 1.05), 1);
    }

    static TableModel appended(String name, double rows, double perSecond) {
        return table(name, rows, new TableModel.Writes(perSecond, 0, 0, Range.around(perSecond, 1.05), 0, 1.05), 0.01);
    }

    /** Of any size from a thousand rows to a billion, and any load up to a few thousand rows a second. */
    static TableModel random(String name, SplittableRandom random) {
        double rows = Math.pow(10, random.nextDouble(3, 9));
        double rate = Math.pow(10, random.nextDouble(-2, 3.5));
        return random.nextInt(3) == 0 ? appended(name, rows, rate) : updated(name, rows, rate);
    }

    static TableModel behind(Obstacle obstacle, TableModel table) {
        return vacuumed(new TableModel.Vacuuming(obstacle, 0, 0, Double.POSITIVE_INFINITY), table);
    }

    static TableModel vacuumed(TableModel.Vacuuming vacuuming, TableModel table) {
        return new TableModel(
                table.name(),
                1,
                table.options(),
                table.rows(),
                0,
                table.writes(),
                vacuuming,
                table.relations(),
                table.ages(),
                table.calibration());
    }

    /** Takes settings as {@code name=value}. The version is 15 unless one of them says otherwise. */
    static ServerModel server(double xidsPerSecond, List<TableModel> tables, String... settings) {
        Map<String, String> shown =
                new HashMap<>(Map.of("server_version_num", "150000", "vacuum_failsafe_age", "1600000000"));
        for (String setting : settings) {
            shown.put(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
        }
        boolean held = tables.stream().anyMatch(table -> table.vacuuming().obstacle() == Obstacle.HORIZON);
        return new ServerModel(
                new ServerSettings(shown),
                0x1p27,
                1,
                tables,
                new ServerModel.Rest(Range.of(0x1p23), Range.ZERO),
                Map.of(IdKind.TRANSACTION, xidsPerSecond),
                0,
                held ? 0 : Double.NaN);
    }

    private static TableModel table(String name, double rows, TableModel.Writes writes, double scatter) {
        return new TableModel(
                name,
                1,
                Map.of(),
                rows,
                0,
                writes,
                new TableModel.Vacuuming(Obstacle.NONE, 0, 0, Double.POSITIVE_INFINITY),
                List.of(space(name, rows, ROW), space(name + "_pkey", rows, ENTRY)),
                Map.of(),
                PassCalibration.assumed(scatter));
    }

    private static Space space(String name, double rows, double each) {
        return new Space(
                name,
                rows * each,
                0,
                Range.of(each),
                new Space.DeadRows(0, Range.of(each), Range.of(Double.POSITIVE_INFINITY), 0),
                Space.Settling.NONE,
                Space.Drift.NONE,
                false);
    }
}
