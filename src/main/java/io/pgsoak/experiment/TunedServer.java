package io.pgsoak.experiment;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.pgsoak.config.Config;
import io.pgsoak.config.TargetConfig;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.diagnosis.projection.TuningConditions;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Format;
import io.pgsoak.model.SettingAccess;
import io.pgsoak.model.SettingChange;
import io.pgsoak.model.SourceFigures;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Sql;
import io.pgsoak.report.Projections;
import io.pgsoak.sample.server.TargetSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The server on which changes are tried, and how a trial gets them. Settings of the private server are in its
 * configuration. All else is SQL in the run's schedule, whose undoing outlasts an outage and a kill.
 */
public final class TunedServer {
    /** From this length a trial has room for vacuums at their usual pace. */
    private static final Duration LONG_ENOUGH = Duration.ofMinutes(10);

    private static final Pattern VACUUM_OPTION = Pattern.compile("(toast\\.)?(autovacuum_\\w+|fillfactor)=[\\w.+-]+");
    private static final String SETTINGS = "target.managed.settings.";

    final Variant base;
    final PlannedRun.Start start;
    final TuningConditions conditions;

    /** Gives the private server's tables the options that the target's have. */
    private final List<String> copiedOptions;

    /** Those that the target had in {@code public} and in pgsoak's schema. */
    private final Set<String> tables;

    /** Whether the workload's tables may lie in another schema than the user's. A twin's have their source's names. */
    private final boolean moved;

    private TunedServer(
            Config config,
            PlannedRun.Start start,
            SettingAccess access,
            List<String> copiedOptions,
            Set<String> tables) {
        Variant plain = new Variant("", Map.of(), config);
        base = requireNonNull(config.load().duration()).compareTo(LONG_ENOUGH) < 0
                ? plain
                : plain.unlessSet(RateSearch.STOCK_INTERVALS);
        this.start = start;
        this.tables = tables;
        moved = config.load().type().equals("pgbench")
                && Workloads.of(config).flatMap(Workload::source).isEmpty();
        this.copiedOptions = copiedOptions;
        conditions = new TuningConditions(
                isUsers()
                        ? Map.of()
                        : Map.copyOf(Maps.filterKeys(
                                RateSearch.STOCK_INTERVALS,
                                Predicate.not(Workloads.serverSettings(base.config())::containsKey)::test)),
                access,
                config.load().rate() == null,
                (double) Projections.USUAL.toSeconds());
    }

    /**
     * Reads the target's settings, if there is a target.
     *
     * @param onTarget whether the trials may run there, and change it
     */
    static TunedServer of(Config config, PlannedRun.Start start, boolean onTarget) {
        ConnectionString url = config.target().url();
        if (url == null) {
            return new TunedServer(
                    config,
                    start,
                    new SettingAccess(
                            true,
                            false,
                            Set.of(),
                            Maps.toMap(
                                    Workloads.serverSettings(config).keySet(),
                                    name -> SettingAccess.Source.ALTER_SYSTEM)),
                    List.of(),
                    Set.of());
        }
        TargetSettings target =
                TargetSettings.read(new Database(url), config.target().schema());
        return onTarget
                ? new TunedServer(config, start, target.settings().access(), List.of(), target.tables())
                : new TunedServer(
                        config.with(likeTarget(config, target)),
                        start,
                        target.settings().access(),
                        options(target, config.target().schema()),
                        target.tables());
    }

    /** Whether it is the user's own. */
    boolean isUsers() {
        return base.config().target().url() != null;
    }

    /** Whether the size of its disk means anything to the user. */
    boolean hasUsersDisk() {
        return isUsers() || base.config().target().diskCapacity() != null;
    }

    /** A change under the name that its table has on the target. */
    SettingChange onTarget(SettingChange change) {
        return unqualified(change)
                .map(name -> "public." + name)
                .filter(tables::contains)
                .map(change::on)
                .orElse(change);
    }

    /** The name of a change's table without its schema, if it lies in pgsoak's only because pgsoak ran the user's set-up. */
    Optional<String> unqualified(SettingChange change) {
        String table = change.table();
        String schema = base.config().target().schema();
        return table == null || tables.contains(table) || !moved
                ? Optional.empty()
                : Stream.of(schema + ".", '"' + schema.replace("\"", "\"\"") + "\".")
                        .filter(table::startsWith)
                        .map(prefix -> table.substring(prefix.length()))
                        .findFirst();
    }

    /** Why a change cannot be tried on it; empty if it can. */
    Optional<String> refusal(SettingChange change) {
        if (!isUsers() || change.table() != null) {
            return Optional.empty();
        }
        return change.restart()
                ? Optional.of("it takes a restart")
                : conditions.access().canAlter(change.setting())
                        ? Optional.empty()
                        : conditions
                                .access()
                                .override(change.setting())
                                .map(where -> "it is set " + where)
                                .or(() -> Optional.of("this role's ALTER SYSTEM is refused"));
    }

    PlannedRun trial(String label, List<SettingChange> changes, Duration length, boolean newSeed) {
        Map<String, JsonNode> keys = new TreeMap<>();
        Map<String, String> shown = new LinkedHashMap<>();
        List<SettingChange> bySql = new ArrayList<>();
        for (SettingChange change : changes) {
            shown.put(change.subject(), change.to());
            if (change.table() == null && !isUsers()) {
                keys.put(SETTINGS + change.setting(), TextNode.valueOf(change.to()));
            } else {
                bySql.add(change);
            }
        }
        // Without a configured seed, every run draws its own.
        Long seed = base.config().load().seed();
        if (newSeed && seed != null) {
            keys.put("workload.seed", LongNode.valueOf(seed ^ 1));
        }
        Config config = base.config().with(keys).lasting(length);
        if (!copiedOptions.isEmpty() || !bySql.isEmpty()) {
            config = config.withScheduleLine(line(bySql, length));
        }
        return new PlannedRun(new Variant(label, Collections.unmodifiableMap(shown), config), 1, start);
    }

    private ObjectNode line(List<SettingChange> changes, Duration length) {
        List<String> reload =
                changes.stream().anyMatch(change -> change.table() == null) ? List.of(SettingChange.RELOAD) : List.of();
        ObjectNode line = JsonNodeFactory.instance
                .objectNode()
                .put(
                        "name",
                        "The change of "
                                + (changes.isEmpty()
                                        ? "tables' options to the target's"
                                        : Ascii.truncate(
                                                Format.list(changes.stream()
                                                        .map(SettingChange::subject)
                                                        .toList()),
                                                150,
                                                "...")))
                .put(
                        "sql",
                        String.join(
                                " ",
                                Iterables.concat(copiedOptions, Lists.transform(changes, SettingChange::sql), reload)));
        boolean thrownAway = !isUsers() && start == PlannedRun.Start.FRESH;
        return thrownAway || changes.isEmpty()
                ? line
                : line.put("for", 2 * length.toSeconds() + "s")
                        .put(
                                "undo",
                                String.join(
                                        " ",
                                        Iterables.concat(Lists.transform(changes, SettingChange::undoSql), reload)));
    }

    /** In one order, since a step is found again by its configuration. */
    private static Map<String, JsonNode> likeTarget(Config config, TargetSettings target) {
        Map<String, JsonNode> keys = new TreeMap<>();
        keys.put("target.url", NullNode.instance);
        keys.put("target.logFile", NullNode.instance);
        if (config.target().programs().equals(new TargetConfig.Programs(null, null))) {
            keys.put("target.managed.version", IntNode.valueOf(target.settings().major()));
        }
        target.settings().shown().forEach((name, value) -> {
            if (SourceFigures.isCopied(name, target.changed().contains(name))) {
                keys.put(SETTINGS + name, TextNode.valueOf(value));
            }
        });
        return keys;
    }

    /** A set-up that names no schema puts its tables into pgsoak's, where the target has them in {@code public}. */
    private static List<String> options(TargetSettings target, String schema) {
        List<String> statements = new ArrayList<>();
        target.options().forEach((table, all) -> {
            List<String> options =
                    all.stream().filter(VACUUM_OPTION.asMatchPredicate()).toList();
            if (!options.isEmpty()) {
                Stream.of(
                                table,
                                table.replaceFirst(
                                        "^public\\.", Matcher.quoteReplacement(Sql.identifier(schema) + ".")))
                        .distinct()
                        .forEach(name -> statements.add(
                                "ALTER TABLE IF EXISTS " + name + " SET (" + String.join(", ", options) + ");"));
            }
        });
        return statements;
    }
}
