package io.pgsoak.sample.space;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.WatchedTables;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.SqlStates;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Every table's counters and every relation's size, with the cheap estimate of its bloat. The worst are named, and the
 * rest summed.
 */
public final class RelationSampler extends Sampler {
    /** Counters are cheap, but a size opens the relation and looks at its files. Beyond this many, they take turns. */
    private static final int SIZES_A_TURN = 500;

    /** One that is not watched, and shows no sign of change, is sized this often. */
    private static final Duration IDLE_SIZING = Duration.ofMinutes(5);

    /** With this many tables, all are read only in a survey now and then, and in between only those that are named. */
    private static final int MANY_TABLES = 1000;

    private static final Duration REST_FOR_EACH = Duration.ofMillis(30);
    private static final int SIZES_A_SURVEY = 3000;
    /** The limit in {@code tables.13.sql}. */
    private static final int MAX_TABLES = 50_000;

    /** What answers its queries, by the names of their files. */
    public interface Catalog {
        List<QueryRow> rows(String query, Map<String, ?> arguments);
    }

    private final RelationRegistry registry;
    private final TopRelations topRelations;
    private final RelationLevels gauges;

    /** Rises that have been read and not yet passed on, since settling reads too. */
    private final Map<SeriesKey, Double> rises = new HashMap<>();

    private final Map<SeriesKey, Double> risesOfOthers = new HashMap<>();
    /** What the tables that are not followed came to in the last survey. */
    private final Map<SeriesKey, Double> levelsOfRest = new HashMap<>();

    private final Duration longestRest;
    private List<Relation> restWithOwnLimits = List.of();
    private Instant surveyDue = Instant.EPOCH;
    /** Whether there has been a survey since the last sample. */
    private boolean surveyed;

    private @Nullable Instant othersReportedAt;
    private @Nullable Instant reportedAt;
    private @Nullable Instant countedAt;

    /** Takes whether it watches a node of a cluster, and {@code alerts.window}. */
    public RelationSampler(RelationRegistry registry, boolean shards, Duration window) {
        super("relations", Option.SETTLES);
        longestRest = window.dividedBy(2);
        this.topRelations = new TopRelations(shards ? TopRelations.PLACES_ON_A_NODE : TopRelations.PLACES);
        this.gauges = new RelationLevels(topRelations, shards);
        this.registry = registry;
    }

    @Override
    public void settle(SamplerConnection connection, Readings readings) {
        surveyDue = Instant.EPOCH;
        count(connection::rows, readings);
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        read(connection::rows, readings);
    }

    public void read(Catalog catalog, Readings readings) {
        count(catalog, readings);
        Instant now = readings.now();
        Map<SeriesKey, Double> levels = new HashMap<>();

        synchronized (registry) {
            registry.grown().ifPresent(grown -> {
                readings.add(Metric.LIVE_GROWTH_BYTES.of(), grown.liveBytes());
                readings.add(Metric.BLOAT_GROWTH_BYTES.of(), grown.bloatBytes());
            });
            if (surveyed) {
                levelsOfRest.clear();
                levelsOfRest.put(Metric.TABLES_WATCHED.of(), 0.0);
                List<Relation> rest = relations(relation -> !relation.table.followed);
                gauges.add(rest, now, levelsOfRest);
                restWithOwnLimits = rest.stream()
                        .filter(table -> table.hasRows() && table.table.watched && TableFreezes.hasOwnLimit(table))
                        .toList();
            }
            levels.putAll(levelsOfRest);
            List<Relation> followed = registry.followed();
            gauges.add(followed, now, levels);
            TableFreezes.readDue(
                    Stream.concat(followed.stream().filter(Relation::hasRows), restWithOwnLimits.stream())
                            .toList(),
                    readings);
            readings.fact(tables(followed.stream().filter(topRelations::has).toList()));
        }
        levels.forEach(readings::add);
        Instant since = reportedAt;
        if (since != null) {
            // Until the next survey, what the others do is not known.
            Duration sinceSurvey = Duration.between(requireNonNullElse(othersReportedAt, since), now);
            rises.forEach((key, rise) -> readings.addIncrease(key, rise, Duration.between(since, now)));
            if (surveyed) {
                risesOfOthers.forEach((key, rise) -> readings.addIncrease(key, rise, sinceSurvey));
            }
        }
        rises.clear();
        reportedAt = now;
        if (surveyed) {
            risesOfOthers.clear();
            othersReportedAt = now;
            surveyed = false;
        }
    }

    private List<Relation> relations(Predicate<Relation> wanted) {
        return registry.relations().stream().filter(wanted).toList();
    }

    private Stream<Relation> ofTurn(boolean survey) {
        return (survey ? registry.relations() : registry.followed()).stream();
    }

    private static WatchedTables tables(List<Relation> named) {
        Map<String, WatchedTables.Table> tables = new HashMap<>();
        named.stream()
                .filter(Relation::hasRows)
                .forEach(table -> tables.put(
                        table.name(),
                        new WatchedTables.Table(
                                table.options(),
                                table.row.text("lock"),
                                table.row.whole("vacuum_pid"),
                                table.row.text("toast_name"),
                                named.stream()
                                        .filter(index -> !index.hasRows() && index.table == table)
                                        .collect(Collectors.toMap(
                                                Relation::name,
                                                index -> index.row.text("method"),
                                                (one, other) -> one)),
                                table.row.text("partition_of"),
                                table.row.is("may_alter"))));
        return new WatchedTables(tables);
    }

    private void count(Catalog catalog, Readings readings) {
        List<Long> followed;
        synchronized (registry) {
            followed = registry.followed().stream()
                    .filter(table -> table.followed)
                    .map(table -> table.oid)
                    .toList();
        }
        boolean survey = followed.isEmpty() || !readings.now().isBefore(surveyDue);
        Map<String, String> wanted = Map.of("oids", Sql.array(survey ? List.of() : followed));
        List<QueryRow> tables = catalog.rows("tables", wanted);
        Instant now = readings.now();
        registry.update(tables, catalog.rows("indexes", wanted), survey, tables.size() < MAX_TABLES, now);
        if (survey) {
            surveyed = true;
            surveyDue = tables.size() < MANY_TABLES
                    ? Instant.EPOCH
                    : now.plus(Comparators.min(REST_FOR_EACH.multipliedBy(tables.size()), longestRest));
        }
        if (tables.size() == MAX_TABLES) {
            readings.unavailable(
                    "All but the " + Format.number(MAX_TABLES) + " largest tables",
                    "pgsoak watches no more than that.");
        }
        if (!tables.isEmpty() && tables.get(0).number("dead") == null) {
            readings.unavailable(
                    "Dead rows, writes and vacuums",
                    "A standby does not count them, nor a server without track_counts. Watch the primary, with track_counts = on.");
        }
        List<Long> due;
        synchronized (registry) {
            List<Relation> watched =
                    ofTurn(survey).filter(relation -> relation.table.watched).toList();
            if (survey) {
                topRelations.choose(watched, now);
                registry.follow(watched.stream().filter(topRelations::has));
            }
            List<Relation> withRows = watched.stream().filter(Relation::hasRows).toList();
            for (Relation table : withRows) {
                table.formerOptions()
                        .ifPresent(former -> readings.event(
                                Event.Kind.SETTING_CHANGED,
                                table.name(),
                                "The options of " + table.name() + " changed from (" + former + ") to ("
                                        + table.row.text("options") + ")."));
                if (table.row.number("dead") != null) {
                    // What a table did over many turns, before it got a name, is the others'.
                    boolean own = topRelations.has(table)
                            && (table.countedBefore.equals(table.countedAt) || table.countedBefore.equals(countedAt));
                    String label = own || !topRelations.has(table) ? gauges.label(table) : Metric.OTHERS;
                    Relation.COUNTERS.forEach((column, metric) -> (own ? rises : risesOfOthers)
                            .merge(metric.of(label), (double) table.rise(column), Double::sum));
                }
            }
            TableFreezes.announce(withRows, requireNonNullElse(countedAt, now), readings);
            countedAt = now;
            due = dueForSizing(survey, now);
        }
        for (List<Long> some : Lists.partition(due, SIZES_A_TURN)) {
            registry.resize(sizes(catalog, Sql.array(some)), now);
        }
    }

    /** The named relations, then those that have changed, then those that have waited longest. */
    private List<Long> dueForSizing(boolean survey, Instant now) {
        Comparator<Relation> urgency = Comparator.comparing((Relation relation) -> !topRelations.has(relation))
                .thenComparing(
                        relation -> !(relation.sizeIsStale && (relation.sizedAt != null || relation.table.rows > 0)))
                .thenComparing(relation -> requireNonNullElse(relation.sizedAt, Instant.EPOCH));
        return ofTurn(survey)
                .filter(Relation::hasSize)
                .filter(relation -> relation.table.watched
                        || relation.sizeIsStale
                        || requireNonNullElse(relation.sizedAt, Instant.EPOCH)
                                .plus(IDLE_SIZING)
                                .isBefore(now))
                .collect(Comparators.least(surveyDue.equals(Instant.EPOCH) ? SIZES_A_TURN : SIZES_A_SURVEY, urgency))
                .stream()
                .map(relation -> relation.oid)
                .toList();
    }

    /** The query passes over locked relations. If one is locked just as it runs, the second try knows of that lock. */
    private static List<QueryRow> sizes(Catalog catalog, String oids) {
        for (int attempt = 1; ; attempt++) {
            try {
                return catalog.rows("sizes", Map.of("oids", oids));
            } catch (JdbiException e) {
                if (attempt == 3 || !SqlStates.of(e).equals(SqlStates.LOCK_NOT_AVAILABLE)) {
                    throw e;
                }
            }
        }
    }
}
