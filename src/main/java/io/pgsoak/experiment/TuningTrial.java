package io.pgsoak.experiment;

import static java.util.Objects.requireNonNullElse;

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
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What one run of a tuning says: whether the load is kept up, and what to change next. */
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

    static final Set<String> OF_VACUUM =
            Set.of(AlertName.VACUUM_BEHIND.label(), AlertName.HORIZON_HELD.label(), AlertName.WRAPAROUND_RISK.label());

    final Summary summary;
    final Projection projection;
    final Projector projector;
    private final List<Verdict.Doubt> doubts;
    final TunedServer server;
    final List<AlertView> problems;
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
