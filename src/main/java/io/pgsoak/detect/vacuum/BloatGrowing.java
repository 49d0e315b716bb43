package io.pgsoak.detect.vacuum;

import io.pgsoak.analysis.Growth;
import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.history.Course;
import io.pgsoak.history.Stretch;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Waste keeps growing. Every table needs working room, which takes some vacuum cycles to build up, so growth counts only
 * while vacuum is known to be behind, or once a relation is mostly waste and shows no sign of levelling off.
 */
public final class BloatGrowing implements Detector {
    private static final Duration SHORTEST_UNEXPLAINED = Duration.ofMinutes(30);
    private static final int FEWEST_SPANS = 6;
    /** Growth by less than this share of the database may be an error of measurement. */
    private static final double LEAST_SHARE = 0.03;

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
        if (scene.level(Metric.BLOAT_GROWTH_BYTES.of()).isEmpty()) {
            return List.of();
        }
        Optional<Alert> firing = scene.alerts().firing(name()).stream().findFirst();
        Optional<Alert> behind = scene.alerts().foremost(AlertName.HORIZON_HELD, AlertName.VACUUM_BEHIND);
        if (behind.isPresent()) {
            return whileBehind(scene, behind.get(), firing);
        }
        if (firing.isPresent() && firing.get().diagnosis().cause() != Cause.UNKNOWN) {
            return scene.allClear(name());
        }
        return unexplained(scene, firing);
    }

    private List<Finding> whileBehind(Scene scene, Alert root, Optional<Alert> firing) {
        Course course = scene.course();
        double end = course.seconds();
        double from = Math.max(
                0, course.secondAt(root.firedAt()) - (double) scene.vacuumSpan().toSeconds());
        Growth growth = Growth.over(course.curve(Metric.BLOAT_GROWTH_BYTES.of()), from, end)
                .orElse(Growth.NONE);
        double size = scene.series(Metric.DATABASE_SIZE_BYTES.of()).last().orElse(0);
        if (!growth.isSteady()
                || growth.pace() * growth.seconds()
                        < Math.max((double) scene.thresholds().bloatBytes(), LEAST_SHARE * size)) {
            return List.of();
        }
        Explanation explanation = new Explanation(
                root.diagnosis().cause(),
                Explanation.Blame.SERVER,
                "",
                "Vacuum will make the room reusable, but only a rebuild gives it back. "
                        + root.diagnosis().advice());
        return relations(scene, firing, from).findFirst().stream()
                .map(relation ->
                        explanation.of(relation.subject(), Severity.PROBLEM, symptom(scene, "Bloat", growth, relation)))
                .flatMap(finding -> scene.only(name(), finding).stream())
                .toList();
    }

    private List<Finding> unexplained(Scene scene, Optional<Alert> firing) {
        Course course = scene.course();
        double end = course.seconds();
        if (end
                < (double) Math.max(
                        SHORTEST_UNEXPLAINED.toSeconds(),
                        FEWEST_SPANS * scene.vacuumSpan().toSeconds())) {
            return List.of();
        }
        for (SeriesKey relation : relations(scene, firing, end / 2)
                .filter(key -> isMostlyWaste(scene, key))
                .toList()) {
            Growth growth = Growth.lately(course.curve(relation), end, (double) SHORTEST_UNEXPLAINED.toSeconds() / 2)
                    .orElse(Growth.NONE);
            boolean fires = firing.filter(alert -> alert.subject().equals(relation.subject()))
                    .isPresent();
            if (fires
                    ? growth.latest() > growth.fastest() / 4 && growth.pace() > 0
                    : growth.isUnabated()
                            && growth.pace() * growth.seconds()
                                    >= (double) scene.thresholds().bloatBytes()) {
                String advice = relation.labels().get(1).equals("index")
                        ? "Vacuum reuses only index pages that are wholly empty. Rebuild it with REINDEX CONCURRENTLY from time to time."
                        : "Its free room is not being reused. Vacuum it more often, with a lower autovacuum_vacuum_scale_factor, and look at its fillfactor.";
                return scene.only(
                        name(),
                        Explanation.unknown("Vacuum is not behind.", advice)
                                .of(
                                        relation.subject(),
                                        Severity.PROBLEM,
                                        symptom(scene, "Its bloat", growth, relation)));
            }
        }
        return scene.allClear(name());
    }

    /** The relation on which the alert fires, and then the others, by how much their bloat has grown since a time. */
    private Stream<SeriesKey> relations(Scene scene, Optional<Alert> firing, double from) {
        Stretch then = scene.course().between(from, from + 2 * scene.course().grain());
        Map<SeriesKey, Double> grown = new HashMap<>();
        for (SeriesKey key : scene.recent().all(Metric.RELATION_BLOAT_BYTES).keySet()) {
            boolean fires = firing.filter(alert -> alert.subject().equals(key.subject()))
                    .isPresent();
            scene.level(key).ifPresent(bytes -> grown.put(key, fires ? Double.MAX_VALUE : bytes - then.mean(key)));
        }
        return grown.entrySet().stream()
                .sorted(Map.Entry.<SeriesKey, Double>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .filter(key -> !scene.config().alerts().isSilenced(name(), key.subject()));
    }

    private static boolean isMostlyWaste(Scene scene, SeriesKey relation) {
        return scene.level(relation).orElse(0)
                >= Math.max(live(scene, relation), (double) scene.thresholds().bloatBytes());
    }

    private static double live(Scene scene, SeriesKey relation) {
        return scene.series(new SeriesKey(Metric.RELATION_LIVE_BYTES, relation.labels()))
                .last()
                .orElse(0);
    }

    private static String symptom(Scene scene, String what, Growth growth, SeriesKey relation) {
        return what + " grew by " + Words.bytes(growth.pace() * growth.seconds()) + " in "
                + Words.seconds(growth.seconds())
                + ", which is " + Words.bytes(growth.pace() * 86_400) + " a day. " + relation.subject() + " has "
                + Words.bytes(scene.level(relation).orElse(0)) + " of it beside " + Words.bytes(live(scene, relation))
                + " of live data.";
    }
}
