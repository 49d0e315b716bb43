package io.pgsoak.detect.vacuum;

import io.pgsoak.analysis.Bloating;
import io.pgsoak.analysis.Growth;
import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.history.Course;
import io.pgsoak.history.Curve;
import io.pgsoak.history.Stretch;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Relations;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Severity;
import io.pgsoak.model.fact.Tables;
import java.time.Duration;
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
public final class BloatGrowing implements Detector {
    private static final Duration MIN_UNEXPLAINED = Duration.ofMinutes(25);
    private static final Duration MIN_BASIS = Duration.ofMinutes(15);
    private static final int MIN_SPANS = 4;
    private static final int MAX_UNEXPLAINED_ALERTS = 5;

    /** Growth by less than this share of the database may be an error of measurement. */
    private static final double MIN_SHARE = 0.03;

    /** Without a known cause, it is a notice from this share of the growth that makes it a problem. */
    private static final double NOTICE_SHARE = 0.125;

    @Override
    public AlertName name() {
        return AlertName.BLOAT_GROWING;
    }

    @Override
    public Timing timing(Duration window) {
        return Timing.lasting(window);
    }

    @Override
    public List<Finding> judge(Scene scene) {
        if (Bloating.TOTALS.stream().allMatch(total -> scene.level(total).isEmpty())
                || !scene.covers(scene.vacuumSpan())) {
            return List.of();
        }
        Map<Alert, List<SeriesKey>> byRoot = new LinkedHashMap<>();
        List<SeriesKey> rest = new ArrayList<>();
        Bloating.OF_RELATIONS.stream()
                .flatMap(metric -> scene.recent().all(metric).keySet().stream())
                .filter(key -> scene.level(key).isPresent())
                .sorted()
                .forEach(key -> root(scene, key.subject())
                        .map(root -> byRoot.computeIfAbsent(root, unused -> new ArrayList<>()))
                        .orElse(rest)
                        .add(key));
        List<Finding> findings = new ArrayList<>();
        byRoot.forEach(
                (root, relations) -> whileBehind(scene, root, relations, byRoot).ifPresent(findings::add));
        if (scene.course().seconds()
                >= (double) Math.max(
                        MIN_UNEXPLAINED.toSeconds(),
                        MIN_SPANS * scene.vacuumSpan().toSeconds())) {
            worstFirst(scene, rest, scene.course().seconds() / 2)
                    .flatMap(relation -> unexplained(scene, relation).stream())
                    .limit(MAX_UNEXPLAINED_ALERTS)
                    .forEach(findings::add);
        }
        // An alert stands for as long as vacuum is behind on its relation.
        Set<String> standing = Stream.concat(
                        findings.stream().map(Finding::subject),
                        byRoot.values().stream().flatMap(List::stream).map(SeriesKey::subject))
                .collect(Collectors.toSet());
        scene.allClear(name()).stream()
                .filter(clear -> !standing.contains(clear.subject()))
                .forEach(findings::add);
        return findings;
    }

    /** The problem with vacuum that reaches a relation: its table's own, or else the server's. */
    private static Optional<Alert> root(Scene scene, String relation) {
        String table = tableOf(scene, relation);
        List<String> confined = List.of(table, Relations.toastOf(relation));
        List<Alert> problems = scene.alerts().problems(AlertName.HORIZON_HELD, AlertName.VACUUM_BEHIND);
        return Stream.<Predicate<String>>of(
                        confined::contains,
                        scope -> scope.isEmpty() || (scope.equals(Relations.CATALOGS) && Relations.isCatalog(table)))
                .flatMap(reaches -> problems.stream()
                        .filter(alert -> reaches.test(scene.alerts().tableOf(alert)))
                        // A table whose own cause is not known is put down to the server's.
                        .filter(alert ->
                                alert.root() == null || alert.diagnosis().cause() != Cause.UNKNOWN))
                .findFirst();
    }

    private Optional<Finding> whileBehind(
            Scene scene, Alert root, List<SeriesKey> relations, Map<Alert, List<SeriesKey>> byRoot) {
        Course course = scene.course();
        double end = course.seconds();
        double from = Math.max(
                0, course.secondAt(root.firedAt()) - (double) scene.vacuumSpan().toSeconds());
        String table = scene.alerts().tableOf(root);
        List<SeriesKey> others = byRoot.values().stream()
                .flatMap(List::stream)
                .filter(key -> !relations.contains(key))
                .toList();
        Growth growth = table.isEmpty()
                ? Bloating.of(course, Bloating.TOTALS, others, from, end)
                : Bloating.of(course, relations, List.of(), from, end);
        double size = scene.series(Metric.DATABASE_SIZE_BYTES.of()).last().orElse(0);
        if (!growth.isSteady()
                || growth.amount() < Math.max((double) scene.thresholds().bloatBytes(), MIN_SHARE * size)) {
            return Optional.empty();
        }
        Explanation explanation = new Explanation(
                root.diagnosis().cause(),
                Explanation.Blame.SERVER,
                "",
                "Vacuum will make the room reusable, but only a rebuild gives it back. "
                        + root.diagnosis().advice());
        return worstFirst(scene, relations, from)
                .findFirst()
                .map(relation -> explanation
                        .of(relation.subject(), Severity.PROBLEM, symptom(scene, "Bloat", growth, relation))
                        .confinedTo(table));
    }

    private Optional<Finding> unexplained(Scene scene, SeriesKey relation) {
        Optional<Alert> firing = firing(scene, relation);
        if (!Bloating.isMostOf(relation, key -> level(scene, key))
                || firing.filter(alert -> alert.diagnosis().cause() != Cause.UNKNOWN)
                        .isPresent()) {
            return Optional.empty();
        }
        Course course = scene.course();
        Curve curve = course.curve(relation);
        Growth growth = Growth.lately(curve, course.seconds(), (double) MIN_BASIS.toSeconds())
                .orElse(Growth.NONE);
        double grown = curve.over(0, course.seconds())
                .map(all -> all.last() - all.min())
                .orElse(0.0);
        double much = (double) scene.thresholds().bloatBytes();
        boolean growing = firing.isPresent()
                ? growth.latest() > growth.fastest() / 4 && growth.pace() > 0
                : growth.isUnabated() && grown >= NOTICE_SHARE * much && growth.amount() >= Math.min(much, grown / 4);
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
                        symptom(scene, "Its bloat", growth, relation))
                .confinedTo(tableOf(scene, relation.subject())));
    }

    /** Those on which the alert fires, and then the others, by how much their bloat has grown since a time. */
    private Stream<SeriesKey> worstFirst(Scene scene, List<SeriesKey> relations, double from) {
        Stretch then = scene.course().between(from, from + 2 * scene.course().grain());
        return relations.stream()
                .filter(key -> !scene.config().alerts().isSilenced(name(), key.subject()))
                .sorted(Comparator.comparing(
                                (SeriesKey key) -> firing(scene, key).isEmpty())
                        .thenComparingDouble(key -> then.mean(key) - level(scene, key)));
    }

    private Optional<Alert> firing(Scene scene, SeriesKey relation) {
        return scene.alerts().firing(name()).stream()
                .filter(alert -> alert.subject().equals(relation.subject()))
                .findFirst();
    }

    private static String tableOf(Scene scene, String relation) {
        return scene.fact(Tables.class).map(tables -> tables.tableOf(relation)).orElse(relation);
    }

    private static double level(Scene scene, SeriesKey key) {
        return scene.series(key).last().orElse(0);
    }

    private static String symptom(Scene scene, String what, Growth growth, SeriesKey relation) {
        return what + " grew by " + Words.bytes(growth.amount()) + " in " + Words.seconds(growth.seconds())
                + ", which is " + Words.bytes(growth.pace() * 86_400) + " a day. " + relation.subject() + " has "
                + Bloating.describe(relation, key -> level(scene, key)) + ".";
    }
}
