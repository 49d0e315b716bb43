package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.BloatGrowth;
import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.RelationNames;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Severity;
import io.pgsoak.model.WatchedTables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Bloat keeps growing. Every table needs free space, which takes some vacuum cycles to build up, so growth counts only
 * while vacuum is known to be behind on a relation, or once that is mostly bloat and shows no sign of levelling off. Where
 * bloat is not measured, as in a GIN index, growth beyond the table's live rows stands for it.
 */
public final class BloatGrowing extends Detector {
    private static final Duration MIN_UNEXPLAINED = Duration.ofMinutes(25);
    private static final Duration MIN_BASIS = Duration.ofMinutes(15);
    private static final int MIN_SPANS = 4;
    private static final int MAX_UNEXPLAINED_ALERTS = 5;

    /** Growth by less than this share of the database may be an error of measurement. */
    private static final double MIN_SHARE = 0.03;

    /** Without a known cause, it is a notice from this share of the growth that makes it a problem. */
    private static final double NOTICE_SHARE = 0.125;

    public BloatGrowing() {
        super(AlertName.BLOAT_GROWING, Timing::lasting);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        if (BloatGrowth.TOTALS.stream().allMatch(total -> context.level(total).isEmpty())
                || !context.covers(context.vacuumPeriod())) {
            return List.of();
        }
        Map<Alert, List<SeriesKey>> byRoot = new LinkedHashMap<>();
        List<SeriesKey> rest = new ArrayList<>();
        BloatGrowth.OF_RELATIONS.stream()
                .flatMap(metric -> context.recent().all(metric).keySet().stream())
                .filter(key -> context.level(key).isPresent())
                .sorted()
                .forEach(key -> root(context, key.subject())
                        .map(root -> byRoot.computeIfAbsent(root, unused -> new ArrayList<>()))
                        .orElse(rest)
                        .add(key));
        List<Finding> findings = new ArrayList<>();
        byRoot.forEach((root, relations) ->
                whileBehind(context, root, relations, byRoot).ifPresent(findings::add));
        if (context.trend().seconds()
                >= (double) Math.max(
                        MIN_UNEXPLAINED.toSeconds(),
                        MIN_SPANS * context.vacuumPeriod().toSeconds())) {
            worstFirst(context, rest, context.trend().seconds() / 2)
                    .flatMap(relation -> unexplained(context, relation).stream())
                    .limit(MAX_UNEXPLAINED_ALERTS)
                    .forEach(findings::add);
        }
        // An alert stands for as long as vacuum is behind on its relation.
        Set<String> standing = Stream.concat(
                        findings.stream().map(Finding::subject),
                        byRoot.values().stream().flatMap(List::stream).map(SeriesKey::subject))
                .collect(Collectors.toSet());
        context.allClear(name()).stream()
                .filter(clear -> !standing.contains(clear.subject()))
                .forEach(findings::add);
        return findings;
    }

    /** The problem with vacuum that reaches a relation: its table's own, or else the server's. */
    private static Optional<Alert> root(DetectorContext context, String relation) {
        String table = tableOf(context, relation);
        List<String> confined = List.of(table, RelationNames.toastOf(relation));
        List<Alert> problems = context.alerts().problems(AlertName.HORIZON_HELD, AlertName.VACUUM_BEHIND);
        return Stream.<Predicate<String>>of(
                        confined::contains,
                        scope -> scope.isEmpty()
                                || (scope.equals(RelationNames.CATALOGS) && RelationNames.isCatalog(table)))
                .flatMap(reaches -> problems.stream()
                        .filter(alert -> reaches.test(context.alerts().tableOf(alert)))
                        // A table whose own cause is not known is put down to the server's.
                        .filter(alert ->
                                alert.root() == null || alert.diagnosis().cause() != Cause.UNKNOWN))
                .findFirst();
    }

    private Optional<Finding> whileBehind(
            DetectorContext context, Alert root, List<SeriesKey> relations, Map<Alert, List<SeriesKey>> byRoot) {
        RunTrend trend = context.trend();
        double end = trend.seconds();
        double from = Math.max(
                0,
                trend.secondAt(root.firedAt()) - (double) context.vacuumPeriod().toSeconds());
        String table = context.alerts().tableOf(root);
        List<SeriesKey> others = byRoot.values().stream()
                .flatMap(List::stream)
                .filter(key -> !relations.contains(key))
                .toList();
        Growth growth = table.isEmpty()
                ? BloatGrowth.of(trend, BloatGrowth.TOTALS, others, from, end)
                : BloatGrowth.of(trend, relations, List.of(), from, end);
        double size = context.series(Metric.DATABASE_SIZE_BYTES.of()).last().orElse(0);
        if (!growth.isSteady()
                || growth.amount() < Math.max((double) context.thresholds().bloatBytes(), MIN_SHARE * size)) {
            return Optional.empty();
        }
        Explanation explanation = new Explanation(
                root.diagnosis().cause(),
                Explanation.Blame.SERVER,
                "",
                "Vacuum will make the room reusable, but only a rebuild gives it back. "
                        + root.diagnosis().advice());
        return worstFirst(context, relations, from)
                .findFirst()
                .map(relation -> explanation
                        .of(relation.subject(), Severity.PROBLEM, symptom(context, "Bloat", growth, relation))
                        .confinedTo(table));
    }

    private Optional<Finding> unexplained(DetectorContext context, SeriesKey relation) {
        Optional<Alert> firing = firing(context, relation);
        if (!BloatGrowth.isMostOf(relation, key -> level(context, key))
                || firing.filter(alert -> alert.diagnosis().cause() != Cause.UNKNOWN)
                        .isPresent()) {
            return Optional.empty();
        }
        RunTrend trend = context.trend();
        TrendSeries curve = trend.curve(relation);
        Growth growth = Growth.lately(curve, trend.seconds(), (double) MIN_BASIS.toSeconds())
                .orElse(Growth.NONE);
        double grown = curve.over(0, trend.seconds())
                .map(all -> all.last() - all.min())
                .orElse(0.0);
        double much = (double) context.thresholds().bloatBytes();
        boolean growing = firing.isPresent()
                ? growth.latest() > growth.fastest() / 4 && growth.pace() > 0
                : growth.isNotSlowing() && grown >= NOTICE_SHARE * much && growth.amount() >= Math.min(much, grown / 4);
        if (!growing) {
            return Optional.empty();
        }
        String advice = relation.labels().get(1).equals("index")
                ? "Vacuum reuses only index pages that are wholly empty, and never removes a GIN index's keys. Rebuild it from time to time: REINDEX INDEX CONCURRENTLY "
                        + relation.subject() + ";"
                : "Its free room is not being reused. Vacuum it more often, with a lower autovacuum_vacuum_scale_factor, and look at its fillfactor.";
        return Optional.of(Explanation.unknown("Vacuum is not behind on it.", advice)
                .of(
                        relation.subject(),
                        grown >= much ? Severity.PROBLEM : Severity.NOTICE,
                        symptom(context, "Its bloat", growth, relation))
                .confinedTo(tableOf(context, relation.subject())));
    }

    /** Those on which the alert fires, and then the others, by how much their bloat has grown since a time. */
    private Stream<SeriesKey> worstFirst(DetectorContext context, List<SeriesKey> relations, double from) {
        AggregateInterval then =
                context.trend().between(from, from + 2 * context.trend().resolution());
        return relations.stream()
                .filter(key -> !context.config().alerts().isSilenced(name(), key.subject()))
                .sorted(Comparator.comparing(
                                (SeriesKey key) -> firing(context, key).isEmpty())
                        .thenComparingDouble(key -> then.mean(key) - level(context, key)));
    }

    private Optional<Alert> firing(DetectorContext context, SeriesKey relation) {
        return context.alerts().firing(name()).stream()
                .filter(alert -> alert.subject().equals(relation.subject()))
                .findFirst();
    }

    private static String tableOf(DetectorContext context, String relation) {
        return context.fact(WatchedTables.class)
                .map(tables -> tables.tableOf(relation))
                .orElse(relation);
    }

    private static double level(DetectorContext context, SeriesKey key) {
        return context.series(key).last().orElse(0);
    }

    private static String symptom(DetectorContext context, String what, Growth growth, SeriesKey relation) {
        return what + " grew by " + Format.bytes(growth.amount()) + " in " + Format.seconds(growth.seconds())
                + ", which is " + Format.bytes(growth.pace() * 86_400) + " a day. " + relation.subject() + " has "
                + BloatGrowth.describe(relation, key -> level(context, key)) + ".";
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        return root(context, subject).map(Alert::beganAt).or(() -> Optional.of(context.ago(MIN_BASIS)));
    }
}
