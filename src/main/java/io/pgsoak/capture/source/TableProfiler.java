package io.pgsoak.capture.source;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.SqlStates;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Profiles tables from {@code pg_stats} and, within a budget of pages, from counts that the server makes of some of their rows. */
public final class TableProfiler {
    private static final Logger LOG = LoggerFactory.getLogger(TableProfiler.class);
    private static final int MAX_SAMPLED_TABLES = 300;
    private static final int ALL_PAGES = 25_000;
    private static final int PAGES_A_TABLE = 2000;
    private static final Duration MAX_TIME = Duration.ofSeconds(20);
    /** A queue that is kept empty is looked at again and again, until a few rows have been caught. */
    private static final int FEW_ROWS = 5;

    private static final int MAX_LOOKS = 150;
    private static final int MAX_LABELS = 50;
    private static final int ROWS_TO_COUNT_BY = 1000;

    record Statistics(
            String tableName,
            String name,
            double nullShare,
            int width,
            double distinctCount,
            double correlation,
            double topShare) {}

    /** Its times are in transaction ids. */
    record Sample(long rows, TableProfile.Written recent, TableProfile.Written latest, List<Counts> columns) {}

    record Counts(
            long present,
            double width,
            @Nullable List<Integer> widths,
            long distinctCount,
            double elements,
            @Nullable List<Long> labels) {}

    private final SourceDatabase source;
    private final Observation seen;
    private final BiFunction<SourceTable, SourceTable.Column, List<String>> labels;

    /** Takes what gives the values that the schema names for a column. */
    public TableProfiler(
            SourceDatabase source, Observation seen, BiFunction<SourceTable, SourceTable.Column, List<String>> labels) {
        this.source = source;
        this.seen = seen;
        this.labels = (table, column) ->
                labels.apply(table, column).stream().limit(MAX_LABELS).toList();
    }

    /** Those of the tables that hold rows themselves, by OID. */
    public Map<Long, TableProfile> profile() {
        ListMultimap<String, Statistics> statistics =
                Multimaps.index(source.read("column_statistics", Statistics.class, Map.of()), Statistics::tableName);
        List<SourceTable> tables = seen.catalog().tables().stream()
                .filter(table -> !table.isPartitioned())
                .sorted(Comparator.comparingLong(
                                (SourceTable table) -> -seen.writesOf(table).rows())
                        .thenComparingLong(table -> -seen.sizeOf(table.name()).bytes()))
                .toList();
        Set<Long> sampled = tables.stream()
                .filter(table -> table.readable() && pages(table) > 0)
                .limit(MAX_SAMPLED_TABLES)
                .map(SourceTable::oid)
                .collect(Collectors.toSet());
        Stopwatch time = Stopwatch.createStarted();
        Map<Long, TableProfile> profiles = new HashMap<>();
        double budget = ALL_PAGES;
        for (SourceTable table : tables) {
            Map<String, Statistics> known = Maps.uniqueIndex(statistics.get(table.name()), Statistics::name);
            Optional<Sample> sample = Optional.empty();
            double share = 1;
            if (sampled.contains(table.oid()) && time.elapsed().compareTo(MAX_TIME) < 0) {
                double pages = Math.min(
                        pages(table), Math.min(PAGES_A_TABLE, Math.max(2 * budget / sampled.size(), budget / 8)));
                budget -= pages;
                share = pages / pages(table);
                sample = sample(table, share, known.keySet());
            }
            profiles.put(table.oid(), profile(table, known, sample, share));
        }
        return profiles;
    }

    private double pages(SourceTable table) {
        return seen.sizeOf(table.name()).heapPages();
    }

    private Optional<Sample> sample(SourceTable table, double share, Set<String> analyzed) {
        String sql = "SELECT count(*) AS rows, " + written("recent", seen.firstXid())
                + written("latest", seen.lateXid()) + "CAST(ARRAY["
                + table.columns().stream()
                        .map(column -> counts(table, column, analyzed.contains(column.name())))
                        .collect(Collectors.joining(", "))
                + "] AS json[]) AS columns FROM ONLY " + table.name() + " pgsoak_row"
                + (share < 1 ? " TABLESAMPLE SYSTEM (" + 100 * share + ")" : "");
        try {
            Sample best = source.query(sql, Sample.class).get(0);
            Stopwatch looking = Stopwatch.createStarted();
            for (int look = 1;
                    best.rows == 0
                            && seen.writesOf(table).inserted() > FEW_ROWS
                            && look < MAX_LOOKS
                            && looking.elapsed().toSeconds() < 3
                            && pages(table) < PAGES_A_TABLE / 10.0;
                    look++) {
                Uninterruptibles.sleepUninterruptibly(
                        Duration.ofMillis(ThreadLocalRandom.current().nextInt(5, 25)));
                best = source.query(sql, Sample.class).get(0);
            }
            return Optional.of(best);
        } catch (SQLException e) {
            LOG.debug("Cannot sample {}: SQLSTATE {}.", table.name(), SqlStates.of(e));
            return Optional.empty();
        }
    }

    private static String written(String name, long sinceXid) {
        String age = "age(xid '" + (sinceXid & 0xFFFF_FFFFL) + "')";
        String within = " FILTER (WHERE age(pgsoak_row.xmin) BETWEEN 0 AND " + age + ")";
        return "json_build_object('time', " + age + ", 'rows', count(*)" + within
                + ", 'pages', count(DISTINCT split_part(pgsoak_row.ctid::text, ',', 1))" + within + ") AS " + name
                + ", ";
    }

    /** A size does not fetch a value from TOAST. A virtual column is not read, since that would run its owner's code. */
    private String counts(SourceTable table, SourceTable.Column column, boolean analyzed) {
        if (column.generated()) {
            return "json_build_object()";
        }
        String value = "pgsoak_row." + column.quoted();
        String size = "pg_column_size(" + value + ")";
        String small = " FILTER (WHERE " + size + " < 200)";
        List<String> fields = new ArrayList<>(List.of("'present', count(" + size + ")", "'width', avg(" + size + ")"));
        if (column.hasVariableWidth()) {
            fields.add(
                    "'widths', percentile_disc('{.05,.15,.25,.35,.45,.55,.65,.75,.85,.95}'::float8[]) WITHIN GROUP (ORDER BY "
                            + size + ")");
        }
        if (column.isArray()) {
            fields.add("'elements', avg(cardinality(" + value + "))" + small);
        }
        if (!analyzed
                && (column.isNumber() || column.base().matches("text|varchar|bpchar|uuid|date"))
                && !column.isArray()) {
            fields.add("'distinct_count', count(DISTINCT " + value + ")" + small);
        }
        List<String> named = labels.apply(table, column);
        if (!named.isEmpty()) {
            // concat() gives any type's text without looking for a cast, which could be a user's.
            fields.add(named.stream()
                    .map(label -> "count(*) FILTER (WHERE " + size + " < 200 AND rtrim(concat(" + value + ")) = "
                            + Sql.literal(label) + ")")
                    .collect(Collectors.joining(", ", "'labels', ARRAY[", "]")));
        }
        return "json_build_object(" + String.join(", ", fields) + ")";
    }

    private TableProfile profile(
            SourceTable table, Map<String, Statistics> known, Optional<Sample> sample, double share) {
        long looked = sample.map(Sample::rows).orElse(0L);
        double counted = (double) seen.writesOf(table).live();
        double xids = (double) Math.max(1, seen.xids());
        double estimate = (double) looked / share;
        boolean sure = sample.isPresent()
                && (share == 1 || (looked >= ROWS_TO_COUNT_BY && Math.abs(counted / estimate - 1) > 0.25));
        Map<String, ColumnProfile> columns = new HashMap<>();
        for (int i = 0; i < table.columns().size(); i++) {
            SourceTable.Column column = table.columns().get(i);
            Statistics statistics = known.get(column.name());
            if (looked > 0 && !column.generated()) {
                columns.put(
                        column.name(),
                        column(sample.orElseThrow().columns.get(i), looked, statistics, labels.apply(table, column)));
            } else if (statistics != null) {
                columns.put(
                        column.name(),
                        new ColumnProfile(
                                statistics.nullShare,
                                statistics.width > 0 ? List.of(statistics.width) : List.of(),
                                statistics.distinctCount,
                                statistics.topShare,
                                statistics.correlation,
                                0,
                                Map.of()));
            }
        }
        return new TableProfile(
                sure ? estimate : counted,
                looked,
                sample.stream()
                        .flatMap(some -> Stream.of(some.recent, some.latest))
                        .map(since -> new TableProfile.Written(
                                since.time() / xids, since.rows() / share, since.pages() / share))
                        .toList(),
                columns);
    }

    private static ColumnProfile column(
            Counts counts, long rows, @Nullable Statistics statistics, List<String> labels) {
        List<Integer> widths = new ArrayList<>(requireNonNullElse(
                counts.widths, counts.present > 0 ? List.of((int) counts.width) : List.<Integer>of()));
        if (widths.size() > 1) {
            // The widest tenth takes up the tail, so that the mean is right.
            widths.remove(widths.size() - 1);
            widths.add((int) Math.max(
                    Collections.max(widths),
                    Math.round(10 * counts.width)
                            - widths.stream().mapToLong(Integer::longValue).sum()));
        }
        Map<String, Double> shares = new LinkedHashMap<>();
        List<Long> found = requireNonNullElse(counts.labels, List.of());
        for (int i = 0; i < found.size() && counts.present > 0; i++) {
            shares.put(labels.get(i), (double) found.get(i) / (double) counts.present);
        }
        double distinct = counts.distinctCount < counts.present / 5
                ? (double) counts.distinctCount
                : (double) -counts.distinctCount / (double) rows;
        return new ColumnProfile(
                1 - (double) counts.present / (double) rows,
                widths,
                statistics == null ? distinct : statistics.distinctCount,
                statistics == null ? 0 : statistics.topShare,
                statistics == null ? Double.NaN : statistics.correlation,
                counts.elements,
                shares);
    }
}
