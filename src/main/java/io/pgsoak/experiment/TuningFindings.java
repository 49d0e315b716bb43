package io.pgsoak.experiment;

import com.google.common.collect.Sets;
import io.pgsoak.diagnosis.projection.Projection;
import io.pgsoak.diagnosis.projection.Projector;
import io.pgsoak.diagnosis.projection.WhatIf;
import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Severity;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Summary;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What gave way in one run of a tuning, or is projected to, for its report. */
final class TuningFindings {
    private static final Set<AlertName> REMARKED =
            Sets.immutableEnumSet(AlertName.CHECKPOINTS_FORCED, AlertName.HOT_UPDATES_LOST, AlertName.RATE_NOT_MET);

    /** What would help against a failure that is only projected. */
    private static final Map<String, String> REMEDIES = Map.of(
            AlertName.HORIZON_HELD.label(),
                    "End what holds the horizon. idle_in_transaction_session_timeout ends a transaction that was left open.",
            AlertName.VACUUM_BEHIND.label(),
                    "Remove what keeps vacuum away or, if nothing does, write fewer dead rows, drop indexes or partition the table.",
            AlertName.DISK_FILLING.label(), "Delete or archive old rows, or give the server a larger disk.",
            AlertName.COUNTER_RUNNING_OUT.label(), "Widen the column to bigint, or partition the table.",
            Cause.CACHE_OUTGROWN.label(), "Keep less data in use, or add memory.");

    private final Summary summary;
    private final Projection projection;
    private final Projector projector;
    private final TunedServer server;
    private final List<AlertView> problems;

    TuningFindings(TuningTrial trial) {
        summary = trial.summary;
        projection = trial.projection;
        projector = trial.projector;
        server = trial.server;
        problems = trial.problems;
    }

    /** Sentences on what fails no check, and so gets no change, but is worth knowing. */
    List<String> remarks() {
        return Stream.concat(
                        summary.alerts().stream()
                                .filter(alert -> alert.severity() == Severity.NOTICE
                                        && alert.resolvedAt() == null
                                        && REMARKED.contains(alert.name()))
                                .map(alert -> alert.name().label() + " is only a notice, and so gets no change. "
                                        + alert.evidence() + " " + alert.advice()),
                        projector.project(server.conditions.seconds(), new WhatIf()).failures().stream()
                                .filter(failure -> failure.what().equals(AlertName.BLOAT_GROWING.label())
                                        && failure.seconds() > summary.seconds())
                                .limit(1)
                                .map(
                                        failure -> "At this run's pace, " + failure.text()
                                                + " No setting helps that, and the projection takes it to be rebuilt with REINDEX CONCURRENTLY. A longer run shows whether it must be."))
                .toList();
    }

    /** All that gives way in the run or in its projection, each with what would help. */
    List<TuningResult.Finding> all() {
        List<TuningResult.Finding> findings = new ArrayList<>();
        for (AlertView problem : problems) {
            if (problem.root() == null) {
                findings.add(new TuningResult.Finding(
                        problem.name().label(),
                        problem.subject(),
                        problem.cause(),
                        false,
                        problem.evidence(),
                        // That session has gone with its server.
                        problem.cause() == Cause.OPEN_TRANSACTION && !server.isUsers()
                                ? remedy(AlertName.HORIZON_HELD.label())
                                : problem.advice()));
            }
        }
        if (problems.isEmpty()) {
            summary.checks().stream()
                    .filter(check -> check.status() == Check.Status.FAILING)
                    .forEach(check -> findings.add(new TuningResult.Finding(
                            check.name(), "workload", Cause.UNKNOWN, false, check.evidence(), "")));
        }
        Set<String> seen =
                problems.stream().map(problem -> problem.name().label()).collect(Collectors.toCollection(HashSet::new));
        // Where vacuum is behind, all else that is projected follows from that.
        boolean behind =
                projection.failures().stream().anyMatch(failure -> TuningTrial.OF_VACUUM.contains(failure.what()));
        for (Projection.Failure failure : projection.failures()) {
            if ((!behind || TuningTrial.OF_VACUUM.contains(failure.what())) && seen.add(failure.what())) {
                findings.add(
                        failure.what().equals(AlertName.DISK_FILLING.label())
                                ? fillingDisk(failure)
                                : new TuningResult.Finding(
                                        failure.what(),
                                        failure.subject(),
                                        Cause.UNKNOWN,
                                        true,
                                        failure.text(),
                                        remedy(failure.what())));
            }
        }
        return findings;
    }

    private TuningResult.Finding fillingDisk(Projection.Failure failure) {
        Optional<String> growing = projection.relations().stream()
                .filter(relation ->
                        relation.bytes() - relation.nowBytes() > (projection.bytes() - projection.nowBytes()) / 4
                                && !relation.levelsOff())
                .findFirst()
                .map(relation -> " Live data grows, most in " + Format.oneLine(relation.name()) + ".");
        return new TuningResult.Finding(
                failure.what(),
                failure.subject(),
                growing.isPresent() ? Cause.LIVE_GROWTH : Cause.UNKNOWN,
                true,
                failure.text()
                        + growing.orElse("")
                        + (server.hasUsersDisk()
                                ? ""
                                : " The disk is this machine's; target.diskCapacity gives another's size."),
                remedy(failure.what()));
    }

    private static String remedy(String what) {
        return REMEDIES.getOrDefault(what, "");
    }
}
