package io.pgsoak.detect;

import io.pgsoak.analysis.Stats;
import io.pgsoak.history.Series;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Diagnosis;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** A table's dead rows keep rising across vacuum cycles, or it is long past its trigger and not served. */
final class VacuumBehind implements Detector {
    /** Fewer dead rows than this do no harm, however small the table. */
    private static final double FEWEST_DEAD_ROWS = 10_000;

    private static final double LONGEST_NAP_SECONDS = 60;

    @Override
    public AlertName name() {
        return AlertName.VACUUM_BEHIND;
    }

    @Override
    public Timing timing(Duration window) {
        return Timing.windowed(window);
    }

    @Override
    public List<Finding> judge(Scene scene) {
        double nap = Math.min(
                LONGEST_NAP_SECONDS,
                scene.series(Metric.AUTOVACUUM_NAPTIME_SECONDS.of()).last().orElse(LONGEST_NAP_SECONDS));
        // Each third of the span must hold a nap and two samples, to show both the top and the foot of a sawtooth.
        long thirdSeconds = Math.max(
                scene.window().toSeconds() / 3,
                (long) nap + 2 * scene.config().sampling().interval().toSeconds());
        Duration third = Duration.ofSeconds(thirdSeconds);
        if (!scene.covers(third.multipliedBy(3))) {
            return List.of();
        }
        return scene.recent().subjects(Metric.DEAD_ROWS).stream()
                .flatMap(table -> judge(scene, table, third).stream())
                .toList();
    }

    private static Optional<Finding> judge(Scene scene, String table, Duration third) {
        Instant now = scene.now();
        Duration span = third.multipliedBy(3);
        Instant from = now.minus(span);
        Series dead = scene.series(Metric.DEAD_ROWS.of(table));
        // The other tables go on being counted, so this one was dropped or renamed, or is no longer among the worst.
        if (dead.lastAt()
                .orElse(now)
                .isBefore(scene.series(Metric.TABLES_WATCHED.of()).lastAt().orElse(Instant.EPOCH))) {
            return Optional.of(Finding.clear(table));
        }
        double[] early = dead.between(from, from.plus(third));
        double[] late = dead.between(now.minus(third), now);
        OptionalDouble knownTrigger =
                scene.series(Metric.VACUUM_TRIGGER_ROWS.of(table)).last();
        if (early.length == 0 || late.length == 0 || knownTrigger.isEmpty()) {
            return Optional.empty();
        }
        double trigger = knownTrigger.getAsDouble();
        double foot = Stats.min(late);
        if (foot < FEWEST_DEAD_ROWS || foot <= trigger) {
            return Optional.of(Finding.clear(table));
        }
        double vacuums = scene.series(Metric.AUTOVACUUMS.of(table)).sum(from, now)
                + scene.series(Metric.MANUAL_VACUUMS.of(table)).sum(from, now);
        boolean running = scene.series(Metric.VACUUM_RUNNING.of(table)).sum(from, now) > 0;
        boolean rising = foot > Stats.max(early);
        String rows = Words.number(late[late.length - 1]) + " dead rows, against a trigger of " + Words.number(trigger);
        String rise = " Up from " + Words.number(early[0]) + " in " + Words.duration(span);

        if (vacuums == 0 && !running && Stats.min(dead.between(from, now)) > trigger) {
            return fault(
                    table,
                    rows + ". No vacuum has come for " + Words.duration(span) + ".",
                    "Check that autovacuum is on for it, that a worker is free, and that no lock keeps workers away.");
        }
        if (rising && vacuums >= 2 && foot > 2 * trigger) {
            return fault(
                    table,
                    rows + "." + rise + ", though " + Words.count(vacuums, "vacuum") + " finished.",
                    "Look for what keeps dead rows from being removed: an old transaction, a prepared one, a replication slot or standby feedback.");
        }
        if (rising && running && foot > 4 * trigger) {
            return fault(
                    table,
                    rows + "." + rise + ", while a vacuum was at work.",
                    "Vacuum is slower than the load. Raise autovacuum_vacuum_cost_limit or lower autovacuum_vacuum_cost_delay.");
        }
        // Dead rows that come back down to where they were are a sawtooth, however high it sits.
        return vacuums > 0 && foot < Stats.max(early) ? Optional.of(Finding.clear(table)) : Optional.empty();
    }

    private static Optional<Finding> fault(String table, String evidence, String advice) {
        return Optional.of(new Finding(table, new Diagnosis(Severity.PROBLEM, Cause.UNKNOWN, evidence, advice)));
    }
}
