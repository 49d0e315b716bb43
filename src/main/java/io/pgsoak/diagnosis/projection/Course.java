package io.pgsoak.diagnosis.projection;

import static io.pgsoak.diagnosis.projection.VacuumSetting.AUTOVACUUM_MAX_WORKERS;

import io.pgsoak.diagnosis.projection.Range.Bound;
import io.pgsoak.diagnosis.stats.WraparoundForecaster;
import io.pgsoak.model.IdKind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** One run of the model, at one bound. Times are seconds since the run's last sample. */
final class Course {
    /** The sizes of single relations are kept at so many even steps. */
    static final int PARTS = 12;

    private static final int EVEN_POINTS = 4 * PARTS;
    private static final int EARLY_POINTS = 36;
    /** Where most changed rows are on different pages, writes go to all of a heap. */
    private static final double SCATTERED = 0.3;

    final double[] times;
    /** Of the database. */
    final double[] bytes;

    final double[] workingSet;
    final VacuumLoad[] loads;
    final List<SimulatedTable> tables;
    /** By table, by the end of each part and its beginning, and by relation. */
    final double[][][] relationBytes;
    /** When each table first has far more dead rows than a healthy one; infinite if it never has. */
    final double[] behindAt;

    /** As they are at the end. */
    final Buffers buffers;

    final FreezeWaves freezes = new FreezeWaves();
    /** When the server runs out of ids; infinite if it does not. */
    final double stoppedAt;

    /** Takes when to stop, and the first time that is worth a point. */
    Course(ServerModel server, Bound bound, double horizon, double first) {
        VacuumSettings settings = VacuumSettings.of(server.settings());
        times = times(horizon, first);
        bytes = new double[times.length];
        workingSet = new double[times.length];
        loads = new VacuumLoad[times.length];
        tables = server.tables().stream()
                .map(table -> new SimulatedTable(table, server, settings, bound))
                .toList();
        relationBytes = new double[tables.size()][PARTS + 1][];
        behindAt = new double[tables.size()];
        Arrays.fill(behindAt, Double.POSITIVE_INFINITY);
        buffers = new Buffers(server, settings);
        Autovacuum autovacuum = new Autovacuum(tables, settings, buffers, freezes::add);
        int part = 0;
        for (int point = 0; point < times.length; point++) {
            double now = times[point];
            autovacuum.runUntil(now);
            boolean endsPart = now >= partEnd(horizon, part);
            record(point, server, bound, endsPart ? part++ : -1);
            loads[point] = VacuumLoad.of(tables, now, buffers, settings.get(AUTOVACUUM_MAX_WORKERS));
        }
        for (double[][] ofTable : relationBytes) {
            // With no time to go, all parts end at once.
            Arrays.fill(ofTable, part, ofTable.length, ofTable[part - 1]);
        }
        autovacuum.jobs().stream()
                .filter(job -> job.freezing != null)
                .forEach(job -> freezes.add(job, horizon + job.left * job.seconds(1, horizon)));
        double held = (WraparoundForecaster.LAST_AGE - server.heldAgeXids())
                / (server.rate() * server.idsPerSecond().getOrDefault(IdKind.TRANSACTION, 0.0));
        stoppedAt = tables.stream()
                .mapToDouble(table -> table.ages.stoppedAt(horizon))
                .reduce(held <= horizon ? held : Double.POSITIVE_INFINITY, Math::min);
    }

    static double partEnd(double horizon, int part) {
        return horizon * (part * (EVEN_POINTS / PARTS)) / EVEN_POINTS;
    }

    /** Even steps, and before the first of those ever shorter ones. */
    private static double[] times(double horizon, double first) {
        double even = horizon / EVEN_POINTS;
        DoubleStream early = IntStream.range(0, first < even ? EARLY_POINTS : 0)
                .mapToDouble(i -> first * Math.pow(4 * even / first, (double) i / EARLY_POINTS));
        return DoubleStream.concat(
                        IntStream.rangeClosed(0, EVEN_POINTS).mapToDouble(i -> horizon * i / EVEN_POINTS), early)
                .sorted()
                .distinct()
                .toArray();
    }

    private void record(int point, ServerModel server, Bound bound, int part) {
        double now = times[point];
        double written = 0;
        bytes[point] = server.rest().bytes().at(bound) + server.rest().pace().at(bound) * server.rate() * now;
        for (int i = 0; i < tables.size(); i++) {
            SimulatedTable table = tables.get(i);
            table.grow(now);
            double size = table.totalBytes();
            bytes[point] += size;
            written += table.model.writes().any() ? size : 0;
            workingSet[point] += workingSet(table, now);
            if (part >= 0) {
                relationBytes[i][part] = table.bytes.clone();
            }
            behindAt[i] = Math.min(behindAt[i], table.behindSince(now));
        }
        buffers.resize(written);
    }

    /** What its writes keep coming back to. Rows that are appended, and the keys that come in order, are soon left alone. */
    private static double workingSet(SimulatedTable table, double now) {
        TableModel.Writes writes = table.model.writes();
        boolean level = writes.growth().likely() <= 0.2 * writes.deaths();
        double bytes = 0;
        for (int i = 0; i < table.bytes.length && writes.any(); i++) {
            boolean scattered = i == 0
                    ? writes.updates() > writes.inserts()
                            && table.model.calibration().scatter() >= SCATTERED
                    : table.model.relations().get(i).scattered();
            // However bloated it is, each live row is on one page.
            bytes += level || scattered ? Math.min(table.bytes[i], Pass.PAGE_BYTES * (1 + table.rows(now))) : 0;
        }
        return bytes;
    }

    /** Whether the load needs all of autovacuum's capacity by the end. */
    boolean isOverloaded() {
        return loads[loads.length - 1].share() >= 1;
    }

    /** Of the database, on the line between two points. Beyond the last, that line goes on. */
    double bytesAt(double time) {
        int found = Arrays.binarySearch(times, time);
        int next = Math.max(1, Math.min(times.length - 1, found < 0 ? -found - 1 : found));
        return times.length == 1
                ? bytes[0]
                : bytes[next - 1]
                        + (bytes[next] - bytes[next - 1]) * (time - times[next - 1]) / (times[next] - times[next - 1]);
    }

    /** When some values, one for each point, first reach a limit; infinite if they never do. */
    double reaches(double[] values, double limit) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] >= limit) {
                return i == 0
                        ? 0
                        : times[i - 1]
                                + (times[i] - times[i - 1]) * (limit - values[i - 1]) / (values[i] - values[i - 1]);
            }
        }
        return Double.POSITIVE_INFINITY;
    }
}
