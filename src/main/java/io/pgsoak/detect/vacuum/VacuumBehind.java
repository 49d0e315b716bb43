package io.pgsoak.detect.vacuum;

import com.google.common.collect.Sets;
import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.detect.vacuum.cause.Backlog;
import io.pgsoak.detect.vacuum.cause.MemoryTooSmall;
import io.pgsoak.detect.vacuum.cause.VacuumCauses;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Severity;
import io.pgsoak.model.fact.Tables;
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
 * A table's dead rows keep rising across vacuum cycles, or it is long past its trigger and not served. Where the cause is
 * the whole server's, the worst table stands for all that have it.
 */
public final class VacuumBehind implements Detector {
    private record Behind(String table, Severity severity, String symptom, double deadRows, Explanation explanation) {}

    /** The table that stands for each cause. It keeps that place for as long as it is behind. */
    private final Map<Cause, String> leaders = new EnumMap<>(Cause.class);

    @Override
    public AlertName name() {
        return AlertName.VACUUM_BEHIND;
    }

    @Override
    public List<Finding> judge(Scene scene) {
        Tables tables = scene.fact(Tables.class).orElse(null);
        if (tables == null || !scene.covers(scene.vacuumSpan())) {
            return List.of();
        }
        Set<String> judged = Sets.filter(
                tables.named().keySet(), table -> !scene.config().alerts().isSilenced(name(), table));
        // The others were dropped or renamed, or are no longer among the worst.
        List<Finding> findings = new ArrayList<>(scene.allClear(name()));
        findings.removeIf(finding -> judged.contains(finding.subject()));
        List<Behind> behind = new ArrayList<>();
        for (String table : judged) {
            DeadRows.of(scene, table)
                    .ifPresent(rows -> rows.symptom()
                            .map(symptom -> new Behind(
                                    table,
                                    Severity.PROBLEM,
                                    symptom.text(),
                                    symptom.deadRows(),
                                    VacuumCauses.explain(symptom.backlog())))
                            .or(() -> shortOfMemory(scene, table))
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
                .forEach(group -> findings.addAll(merge(scene, group)));
        return findings;
    }

    /** A vacuum that takes several passes is worth a notice, even if it keeps up. */
    private static Optional<Behind> shortOfMemory(Scene scene, String table) {
        return MemoryTooSmall.explain(new Backlog(scene, table, Backlog.Sign.SLOW, scene.vacuumSpan()))
                .map(explanation ->
                        new Behind(table, Severity.NOTICE, "Vacuum takes longer than it needs to.", 0, explanation));
    }

    private List<Finding> merge(Scene scene, List<Behind> worstFirst) {
        Behind worst = worstFirst.get(0);
        Cause cause = worst.explanation.cause();
        Set<String> firing =
                scene.alerts().firing(name()).stream().map(Alert::subject).collect(Collectors.toSet());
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
                                                : " The same goes for " + Words.list(others) + "."))
                        .confinedTo(table.explanation.blame() == Explanation.Blame.SERVER ? "" : table.table))
                .toList();
    }
}
