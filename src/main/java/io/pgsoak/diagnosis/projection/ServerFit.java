package io.pgsoak.diagnosis.projection;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.FactChange;
import io.pgsoak.model.IdKind;
import io.pgsoak.model.Metric;
import io.pgsoak.model.RelationNames;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.WatchedTables;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Fits the model to a run. */
final class ServerFit {
    private static final String TABLE = "table";
    private static final String INDEX = "index";
    /** Faster growth that is briefer than this may be a wave, and does not shorten the time that the rates are from. */
    private static final double SHORTEST_BASIS_SECONDS = 1200;

    private static final double FALLEN_TO = 0.995;

    /** When the time begins that the rates are from. */
    final double from;

    final Obstacles obstacles;
    /** Whether tables were dropped during the run, as partitions are. */
    final boolean dropsTables;

    final ServerModel model;

    private final Observations seen;
    private final double end;
    private final Map<String, RowHistory> histories = new HashMap<>();
    private Level rest;

    ServerFit(Observations seen) {
        this.seen = seen;
        end = seen.seconds();
        from = basis();
        obstacles = new Obstacles(seen);
        rest = Level.of(seen.databaseSize());
        AggregateInterval all = seen.trend.between(0, end);
        Set<String> present = subjects(seen.trend.latest(Metric.LIVE_ROWS));
        List<String> sized = all.keys(Metric.RELATION_SIZE_BYTES).stream()
                .filter(key -> key.labels().get(1).equals(TABLE))
                .map(SeriesKey::subject)
                .toList();
        List<String> gone = sized.stream()
                .filter(table -> !present.contains(table) && !table.equals(Metric.OTHERS))
                .toList();
        Set<String> rotating =
                gone.stream().map(table -> seen.parents.getOrDefault(table, "")).collect(Collectors.toSet());
        // Among many tables, one may also have lost its place to another.
        dropsTables = !gone.isEmpty() && (!present.contains(Metric.OTHERS) || hasFallen());
        // A cluster's tables are vacuumed on its nodes, each by its own budget.
        boolean cluster = !all.keys(Metric.CLUSTER_SKEW_RATIO).isEmpty();
        List<TableModel> tables = new ArrayList<>();
        for (String table : sized) {
            if (!cluster && present.contains(table) && !(dropsTables && comesAndGoes(table, rotating))) {
                tables.addAll(tables(table, present));
            }
        }
        if (!dropsTables && present.contains(Metric.OTHERS) && !gone.isEmpty()) {
            // While tables take turns at having series, what is left over says nothing but at its end.
            double last = rest.at(end);
            rest = second -> last;
        }
        ServerModel assumed = model(tables);
        PassFit passes = new PassFit(seen, assumed);
        tables.replaceAll(table -> table.with(passes.of(table, requireNonNull(histories.get(table.name())))));
        model = model(tables);
    }

    /** The second half of the time at the present rate, or less if the database has begun to grow much faster within that. */
    private double basis() {
        double start = (Math.min(seen.trend.rateSince(), 0.95 * end) + end) / 2;
        TrendSeries size = seen.databaseSize();
        double half = Growth.over(size, end / 2, end).map(Growth::pace).orElse(0.0);
        return Growth.lately(size, end, SHORTEST_BASIS_SECONDS)
                .filter(lately -> lately.seconds() < end / 2 && lately.pace() > half && lately.isSteady())
                // Where it rises and falls, a rise is no change.
                .filter(lately -> !(size.lastFall(FALLEN_TO) > end / 2))
                .map(lately -> Math.max(start, end - lately.seconds()))
                .orElse(start);
    }

    private boolean hasFallen() {
        return !Double.isNaN(seen.databaseSize().lastFall(FALLEN_TO));
    }

    private boolean comesAndGoes(String table, Set<String> rotating) {
        String parent = seen.parents.getOrDefault(table, "");
        boolean appeared = seen.curve(Metric.LIVE_ROWS.of(table)).from() > 0.05 * end;
        return table.equals(Metric.OTHERS)
                || (rotating.contains(parent) && (!parent.isEmpty() || (appeared && !RelationNames.isCatalog(table))));
    }

    /** A table, and its TOAST table if that is in use. */
    private List<TableModel> tables(String table, Set<String> present) {
        String toast = RelationNames.toastOf(table);
        Level size = level(Metric.RELATION_SIZE_BYTES.of(table, TABLE));
        Level toastSize = level(Metric.RELATION_TOAST_BYTES.of(table));
        rest = rest.plus(-1, size);
        if (!present.contains(toast) || toastSize.at(end) == 0) {
            return List.of(table(table, size, level(Metric.RELATION_LIVE_BYTES.of(table, TABLE))));
        }
        // Their live bytes are measured together.
        return List.of(table(table, size.plus(-1, toastSize), second -> 0), table(toast, toastSize, second -> 0));
    }

    private TableModel table(String name, Level size, Level liveSize) {
        RowHistory rows = new RowHistory(seen, name, from, obstacles.of(name));
        histories.put(name, rows);
        List<Space> relations = new ArrayList<>(List.of(new SpaceFit(name, SpaceFit.HEAP, size, liveSize, rows).fit()));
        indexes(name).forEach((index, method) -> {
            Level indexSize = level(Metric.RELATION_SIZE_BYTES.of(index, INDEX));
            rest = rest.plus(-1, indexSize);
            Level live = level(Metric.RELATION_LIVE_BYTES.of(index, INDEX));
            relations.add(new SpaceFit(index, method, indexSize, live, rows).fit());
        });
        Map<IdKind, Double> ages = new EnumMap<>(IdKind.class);
        for (IdKind ids : IdKind.values()) {
            ages.put(ids, level(ids.tableAge().of(name)).at(end));
        }
        return new TableModel(
                name,
                copies(name),
                options(name),
                rows.rows,
                rows.dead,
                rows.writes,
                vacuuming(rows),
                relations,
                ages,
                PassCalibration.assumed(assumedScatter(rows, size.at(end))));
    }

    /** Their methods, by name. */
    private Map<String, String> indexes(String table) {
        Map<String, String> indexes = new TreeMap<>();
        if (table.equals(Metric.OTHERS)) {
            indexes.put(table, "btree");
        }
        seen.facts(FactChange.Kind.INDEX).forEach((index, fact) -> {
            int space = fact.indexOf(' ');
            if (fact.substring(space + 1).equals(table)) {
                indexes.put(index, fact.substring(0, space));
            }
        });
        indexes.keySet()
                .removeIf(index ->
                        seen.curve(Metric.RELATION_SIZE_BYTES.of(index, INDEX)).isEmpty());
        return indexes;
    }

    private int copies(String table) {
        if (!table.equals(Metric.OTHERS)) {
            return 1;
        }
        long named = seen.trend.latest(Metric.RELATION_SIZE_BYTES).stream()
                .filter(key ->
                        key.labels().get(1).equals(TABLE) && !key.subject().equals(Metric.OTHERS))
                .count();
        return (int) Math.max(1, level(Metric.TABLES_WATCHED.of()).at(end) - (double) named);
    }

    private Map<String, String> options(String table) {
        Map<String, String> options = new TreeMap<>();
        Splitter.on(", ")
                .omitEmptyStrings()
                .withKeyValueSeparator('=')
                .split(seen.facts(FactChange.Kind.TABLE_OPTIONS).getOrDefault(table, ""))
                .forEach((name, value) -> options.put(name.replace(WatchedTables.TOAST_OPTION, ""), value));
        return options;
    }

    private TableModel.Vacuuming vacuuming(RowHistory rows) {
        TrendSeries running = rows.curve(Metric.VACUUM_ELAPSED_SECONDS);
        boolean isRunning = rows.curve(Metric.VACUUM_RUNNING).last() > 0
                && running.to() >= rows.curve(Metric.VACUUM_RUNNING).to() - seen.trend.resolution();
        double last = rows.lastOf(Metric.MANUAL_VACUUMS);
        double sinceLast = end - Math.max(last, rows.lastOf(Metric.AUTOVACUUMS));
        double commands = rows.curve(Metric.MANUAL_VACUUMS).sum(0, end);
        // One is no habit, nor are some that have stopped.
        boolean habit = commands >= 2 && end - last <= 2 * end / commands;
        return new TableModel.Vacuuming(
                rows.obstacle,
                sinceLast,
                // A worker that has been at it since before the last vacuum ended is analyzing by now.
                isRunning && running.last() <= sinceLast ? running.last() : 0,
                habit ? end / commands : Double.POSITIVE_INFINITY);
    }

    /** Deletes are taken to go in the order of the heap, and so are updates where there are not many for each insert. */
    private static double assumedScatter(RowHistory rows, double bytes) {
        double together = Math.min(1, bytes / Pass.PAGE_BYTES / Math.max(1, rows.rows + rows.dead));
        return rows.writes.updates() > 4 * rows.writes.inserts() ? 1 : together;
    }

    private ServerModel model(List<TableModel> tables) {
        Map<IdKind, Double> ids = new EnumMap<>(IdKind.class);
        for (IdKind kind : IdKind.values()) {
            ids.put(kind, rate(kind.assigned()));
        }
        return new ServerModel(
                seen.settings(),
                VacuumSettings.of(seen.settings()).get(VacuumSetting.SHARED_BUFFERS),
                1,
                List.copyOf(tables),
                RestFit.of(rest, from, end, dropsTables),
                ids,
                rate(Metric.WAL_BYTES.of()),
                obstacles.heldAgeXids());
    }

    double rate(SeriesKey counter) {
        double rate = seen.curve(counter).mean(from, end);
        return Double.isNaN(rate) ? 0 : rate;
    }

    private Level level(SeriesKey gauge) {
        Level level = Level.of(seen.curve(gauge));
        // The size of the others changes with who they are, so only the last is of use.
        return gauge.labels().contains(Metric.OTHERS) ? second -> level.at(end) : level;
    }

    private static Set<String> subjects(List<SeriesKey> keys) {
        return keys.stream().map(SeriesKey::subject).collect(Collectors.toSet());
    }
}
