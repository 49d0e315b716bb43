package io.pgsoak.experiment;

import java.util.Comparator;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import io.pgsoak.diagnosis.projection.Projection;
import io.pgsoak.diagnosis.projection.Projector;
import io.pgsoak.diagnosis.projection.VacuumCures;
import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.SettingChange;
import io.pgsoak.model.Severity;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Summary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

    /** What would help against a failure that is only projected. */
    private static final Map<String, String> REMEDIES = Map.of(
            AlertName.HORIZON_HELD.label(), "End what holds the horizon.",
            AlertName.VACUUM_BEHIND.label(),
                    "Remove what keeps vacuum away or, if nothing does, write fewer dead rows, drop indexes or partition the table.",
            AlertName.BLOAT_GROWING.label(),
                    "If a longer run bears that out, rebuild it from time to time with REINDEX CONCURRENTLY.",
            AlertName.DISK_FILLING.label(), "Delete or archive old rows, or give the server a larger disk.",
            AlertName.COUNTER_RUNNING_OUT.label(), "Widen the column to bigint, or partition the table.",
            Cause.CACHE_OUTGROWN.label(), "Keep less data in use, or add memory.");

    final Summary summary;
    final Projection projection;
    private final Projector projector;
    private final TunedServer server;
    private final List<AlertView> problems;
    private final Supplier<List<SettingChange>> cures = Suppliers.memoize(this::propose);
    private final Map<SettingChange, Boolean> needs = new HashMap<>();

    TuningTrial(StepResult.Measured measured, TunedServer server) {
        this.server = server;
        summary = measured.summary();
        projector = requireNonNull(measured.projector());
        projection = projector.project(server.conditions.seconds(), server.conditions.whatIf());
        problems = summary.alerts().stream()
                .filter(alert -> alert.severity() == Severity.PROBLEM && alert.resolvedAt() == null)
                .toList();
    }

    /** Whether the checks are ok, and nothing that counts gives way in the projection. */
    boolean holds() {
        return !fails() && doubts().isEmpty();
    }

    boolean fails() {
        return summary.verdict() == Verdict.Answer.UNSUSTAINABLE
                || projection.failures().stream().anyMatch(this::counts);
    }

    /** The checks that are not ok. */
    List<Check> doubts() {
        return summary.checks().stream()
                .filter(check -> check.status() != Check.Status.OK && !NOT_REQUIRED.contains(check.name()))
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
                        problem.advice()));
            }
        }
        if (problems.isEmpty()) {
            doubts().stream()
                    .filter(check -> check.status() == Check.Status.FAILING)
                    .forEach(check -> findings.add(new TuningResult.Finding(
                            check.name(), "workload", Cause.UNKNOWN, false, check.evidence(), "")));
        }
        Set<String> seen =
                problems.stream().map(problem -> problem.name().label()).collect(Collectors.toCollection(HashSet::new));
        for (Projection.Failure failure : projection.failures()) {
            if (seen.add(failure.what())) {
                String whose = failure.what().equals(AlertName.DISK_FILLING.label()) && !server.hasUsersDisk()
                        ? " That is this machine's disk; target.diskCapacity gives another's size."
                        : "";
                findings.add(new TuningResult.Finding(
                        failure.what(),
                        failure.subject(),
                        Cause.UNKNOWN,
                        true,
                        failure.text() + whose,
                        REMEDIES.getOrDefault(failure.what(), "")));
            }
        }
        return findings;
    }

    private List<SettingChange> propose() {
        return Stream.concat(
                        VacuumCures.propose(projector, server.conditions).stream(),
                        WalCures.propose(summary, problems, server.conditions.settings(projector.settings())).stream())
                .sorted(Comparator.comparing((SettingChange change) -> requireNonNullElse(change.table(), "")).thenComparing(SettingChange::setting))
                .toList();
    }

    /** What else is projected to give way is reported, and does not stand against a cure of vacuum. */
    private boolean counts(Projection.Failure failure) {
        return Stream.of(AlertName.VACUUM_BEHIND, AlertName.HORIZON_HELD, AlertName.WRAPAROUND_RISK)
                        .anyMatch(name -> name.label().equals(failure.what()))
                || (server.hasUsersDisk() && failure.what().equals(AlertName.DISK_FILLING.label()));
    }
}
