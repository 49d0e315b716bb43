package io.pgsoak.diagnosis.vacuum;

import com.google.common.collect.Sets;
import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import io.pgsoak.model.WatchedTables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table's dead rows keep rising across vacuum cycles, or it is long past its vacuum threshold and not served. Where the cause is
 * the whole server's, the worst table stands for all that have it.
 */
public final class VacuumBehind extends Detector {
    private record Behind(String table, Severity severity, String symptom, double deadRows, Explanation explanation) {}

    /** The table that stands for each cause. It keeps that place for as long as it is behind. */
    private final Map<Cause, String> leaders = new EnumMap<>(Cause.class);

    public VacuumBehind() {
        super(AlertName.VACUUM_BEHIND);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        WatchedTables tables = context.fact(WatchedTables.class).orElse(null);
        if (tables == null || !context.covers(context.vacuumPeriod())) {
            return List.of();
        }
        Set<String> evaluated = Sets.filter(
                tables.named().keySet(), table -> !context.config().alerts().isSilenced(name(), table));
        // The others were dropped or renamed, or are no longer among the worst.
        List<Finding> findings = new ArrayList<>(context.allClear(name()));
        findings.removeIf(finding -> evaluated.contains(finding.subject()));
        List<Behind> behind = new ArrayList<>();
        for (String table : evaluated) {
            DeadRows.of(context, table)
                    .ifPresent(rows -> rows.symptom()
                            .map(symptom -> new Behind(
                                    table,
                                    Severity.PROBLEM,
                                    symptom.text(),
                                    symptom.deadRows(),
                                    VacuumCauses.explain(symptom.backlog())))
                            .or(() -> shortOfMemory(context, table))
                            .ifPresentOrElse(behind::add, () -> {
                                if (rows.isWell()) {
                                    findings.add(Finding.clear(table));
                                }
                            }));
        }
        behind.sort(Comparator.comparing(Behind::severity)
                .thenComparing(Behind::deadRows)
                .reversed());
        behind.stream()
                .collect(Collectors.groupingBy(
                        table -> table.explanation.blame() == Explanation.Blame.SERVER
                                ? table.explanation.cause()
                                : table.table,
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(group -> findings.addAll(merge(context, group)));
        return findings;
    }

    /** A vacuum that takes several passes is worth a notice, even if it keeps up. */
    private static Optional<Behind> shortOfMemory(DetectorContext context, String table) {
        return MemoryTooSmall.explain(
                        new VacuumBacklog(context, table, VacuumBacklog.Sign.SLOW, context.vacuumPeriod()))
                .map(explanation ->
                        new Behind(table, Severity.NOTICE, "Vacuum takes longer than it needs to.", 0, explanation));
    }

    private List<Finding> merge(DetectorContext context, List<Behind> worstFirst) {
        Behind worst = worstFirst.get(0);
        Cause cause = worst.explanation.cause();
        Set<String> firing =
                context.alerts().firing(name()).stream().map(Alert::subject).collect(Collectors.toSet());
        Behind leader = Stream.concat(
                        worstFirst.stream().filter(table -> firing.contains(table.table)),
                        worstFirst.stream().filter(table -> table.table.equals(leaders.get(cause))))
                .filter(table -> table.severity == worst.severity)
                .findFirst()
                .orElse(worst);
        leaders.put(cause, leader.table);
        List<String> others = worstFirst.stream()
                .map(Behind::table)
                .filter(table -> !table.equals(leader.table))
                .toList();
        return worstFirst.stream()
                .filter(table -> table.equals(leader) || firing.contains(table.table))
                .map(table -> table.explanation
                        .of(
                                table.table,
                                table.severity,
                                table.symptom
                                        + (others.isEmpty() || !table.equals(leader)
                                                ? ""
                                                : " The same goes for " + Format.list(others) + "."))
                        .confinedTo(table.explanation.blame() == Explanation.Blame.SERVER ? "" : table.table))
                .toList();
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        TrendSeries dead = context.trend().curve(Metric.DEAD_ROWS.of(subject));
        double threshold = context.level(Metric.VACUUM_TRIGGER_ROWS.of(subject)).orElse(0);
        // Under a threshold that is out of reach, a vacuum was due once the dead rows were many.
        double due = dead.last() > threshold
                ? threshold
                : (double) context.thresholds().deadRows();
        return context.trend()
                .failingSince((from, to) ->
                        dead.over(from, to).filter(rows -> rows.min() <= due).isPresent());
    }
}
