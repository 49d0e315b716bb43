package io.pgsoak.experiment;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import io.pgsoak.diagnosis.projection.Projection;
import io.pgsoak.diagnosis.projection.Projector;
import io.pgsoak.diagnosis.projection.VacuumCures;
import io.pgsoak.diagnosis.projection.WhatIf;
import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.SettingChange;
import io.pgsoak.model.Severity;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Summary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one run of a tuning says: whether the load is kept up, what would cure it, and what nothing would. */
final class TuningTrial {
    /** The first says only that a trial is short, and the second is about the twin, which no setting makes truer. */
    private static final Set<String> NOT_REQUIRED = Set.of("duration", "fidelity");

    private static final Set<Cause> BEYOND_SETTINGS = Sets.immutableEnumSet(
            Cause.OPEN_TRANSACTION,
            Cause.PREPARED_TRANSACTION,
            Cause.REPLICATION_SLOT,
            Cause.STANDBY_FEEDBACK,
            Cause.LOCK_CONFLICT,
            Cause.STATISTICS_RESET,
            Cause.ARCHIVER_FAILING,
            Cause.LIVE_GROWTH,
            Cause.SEQUENCE,
            Cause.TOAST_IDS);

    private static final Set<String> OF_VACUUM =
            Set.of(AlertName.VACUUM_BEHIND.label(), AlertName.HORIZON_HELD.label(), AlertName.WRAPAROUND_RISK.label());

    private static final Set<AlertName> REMARKED =
            Sets.immutableEnumSet(AlertName.CHECKPOINTS_FORCED, AlertName.HOT_UPDATES_LOST);

    /** What would help against a failure that is only projected. */
    private static final Map<String, String> REMEDIES = Map.of(
            AlertName.HORIZON_HELD.label(),
                    "End what holds the horizon. idle_in_transaction_session_timeout ends a transaction that was left open.",
            AlertName.VACUUM_BEHIND.label(),
                    "Remove what keeps vacuum away or, if nothing does, write fewer dead rows, drop indexes or partition the table.",
            AlertName.DISK_FILLING.label(), "Delete or archive old rows, or give the server a larger disk.",
            AlertName.COUNTER_RUNNING_OUT.label(), "Widen the column to bigint, or partition the table.",
            Cause.CACHE_OUTGROWN.label(), "Keep less data in use, or add memory.");

    final Summary summary;
    final Projection projection;
    private final Projector projector;
    private final List<Verdict.Doubt> doubts;
    private final TunedServer server;
    private final List<AlertView> problems;
    private final Supplier<List<SettingChange>> cures = Suppliers.memoize(this::propose);
    private final Map<SettingChange, Boolean> needs = new HashMap<>();

    TuningTrial(Summary summary, Projector projector, List<Verdict.Doubt> doubts, TunedServer server) {
        this.summary = summary;
        this.projector = projector;
        this.doubts = doubts.stream()
                .filter(doubt -> !NOT_REQUIRED.contains(doubt.check().name()))
                .toList();
        this.server = server;
        projection = projector.project(server.conditions.seconds(), server.conditions.whatIf());
        problems = summary.alerts().stream()
                .filter(alert -> alert.severity() == Severity.PROBLEM && alert.resolvedAt() == null)
                .toList();
    }

    /** Whether the checks are ok, and nothing that counts gives way in the projection. */
    boolean holds() {
        return !fails() && doubts.isEmpty();
    }

    boolean fails() {
        return summary.verdict() == Verdict.Answer.UNSUSTAINABLE
                || projection.failures().stream().anyMatch(this::counts);
    }

    /** The checks that are unknown. */
    List<Check> unsettled() {
        return doubts.stream().map(Verdict.Doubt::check).toList();
    }

    /** Whether one of those would be so in any other run too. */
    boolean lacksData() {
        return doubts.stream().anyMatch(Verdict.Doubt::unseen);
    }

    /** The length, in whole minutes, of a run that should settle them. */
    Duration timeNeeded() {
        long seconds = doubts.stream()
                .flatMap(doubt -> Stream.ofNullable(doubt.needed()))
                .mapToLong(Duration::toSeconds)
                .max()
                .orElse(0);
        return Duration.ofMinutes((seconds + 59) / 60);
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

    /** Whether something stands in the way that would outlast any change. */
    boolean isBeyondSettings() {
        return problems.stream().anyMatch(problem -> BEYOND_SETTINGS.contains(problem.cause()))
                || projection.failures().stream()
                        .anyMatch(failure -> failure.what().equals(AlertName.HORIZON_HELD.label()));
    }

    /** What to change next; nothing if no setting is known to help. */
    List<SettingChange> cures() {
        return cures.get();
    }

    /** Whether the projection gives way without one of the changes that this run had. */
    boolean needs(SettingChange change) {
        return needs.computeIfAbsent(
                change,
                unused -> projector
                        .project(
                                server.conditions.seconds(),
                                server.conditions.whatIf().take(change.setting(), change.table(), change.from()))
                        .failures()
                        .stream()
                        .anyMatch(this::counts));
    }

    /** All that gives way in the run or in its projection, each with what would help. */
    List<TuningResult.Finding> findings() {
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
        boolean behind = projection.failures().stream().anyMatch(failure -> OF_VACUUM.contains(failure.what()));
        for (Projection.Failure failure : projection.failures()) {
            if ((!behind || OF_VACUUM.contains(failure.what())) && seen.add(failure.what())) {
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

    private List<SettingChange> propose() {
        return Stream.concat(
                        VacuumCures.propose(projector, server.conditions).stream(),
                        WalCures.propose(summary, problems, server.conditions.settings(projector.settings())).stream())
                .sorted(Comparator.comparing((SettingChange change) -> requireNonNullElse(change.table(), ""))
                        .thenComparing(SettingChange::setting))
                .toList();
    }

    /** What else is projected to give way is reported, and does not stand against a cure of vacuum. */
    private boolean counts(Projection.Failure failure) {
        return OF_VACUUM.contains(failure.what())
                || (server.hasUsersDisk() && failure.what().equals(AlertName.DISK_FILLING.label()));
    }
}
