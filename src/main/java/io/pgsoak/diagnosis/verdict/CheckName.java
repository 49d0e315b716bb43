package io.pgsoak.diagnosis.verdict;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Every check, in the order in which they are shown. The labels are served, so they may never change. */
@SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
enum CheckName implements Labelled {
    THROUGHPUT(ThroughputCheck::assess),
    LATENCY(LatencyCheck::assess),
    ERRORS(ErrorsCheck::assess),
    AVAILABILITY(AvailabilityCheck::assess),
    VACUUM(VacuumCheck::assess),
    GROWTH(GrowthCheck::assess),
    STATEMENTS(StatementsCheck::assess),
    FREEZING(FreezingCheck::assess),
    COUNTERS(FreezingCheck::counters),
    WAL(WalChecks::wal),
    REPLICATION(WalChecks::replication),
    DISK(HostChecks::disk),
    MEMORY(HostChecks::memory),
    DATA(DataCheck::assess),
    FIDELITY(FidelityCheck::assess),
    LIMITS(LimitResult::assess),
    DURATION(DurationCheck::assess);

    private final Function<Evidence, Optional<Assessment>> rule;

    CheckName(Function<Evidence, Optional<Assessment>> rule) {
        this.rule = rule;
    }

    /** Those that apply to a run. */
    static Map<CheckName, Assessment> assessAll(Evidence run) {
        Map<CheckName, Assessment> all = new EnumMap<>(CheckName.class);
        for (CheckName name : values()) {
            name.assess(run).ifPresent(assessment -> all.put(name, assessment));
        }
        // No check need know of a new detector: its problem fails the one for its topic.
        if (all.values().stream().noneMatch(assessment -> assessment.status() == Check.Status.FAILING)) {
            run.alerts().stream()
                    .filter(Alert::isUnresolvedProblem)
                    .forEach(problem -> CheckAlerts.of(run, problem.name())
                            .standing()
                            .ifPresent(failing -> all.put(of(problem.name().topic()), failing)));
        }
        return all;
    }

    private static CheckName of(AlertName.Topic topic) {
        return switch (topic) {
            case SERVICE -> AVAILABILITY;
            case DRIVER, THROUGHPUT -> THROUGHPUT;
            case BLOAT -> VACUUM;
            case FREEZING -> FREEZING;
            case WAL -> WAL;
            case REPLICATION -> REPLICATION;
            case DISK -> DISK;
            case COUNTERS -> COUNTERS;
            case STATEMENTS -> STATEMENTS;
        };
    }

    /** Empty if it does not apply. */
    Optional<Assessment> assess(Evidence run) {
        return rule.apply(run);
    }

    Check toCheck(Assessment assessment) {
        return new Check(label(), assessment.status(), Format.oneLine(assessment.evidence()));
    }
}
