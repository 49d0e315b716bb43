package io.pgsoak.diagnosis.verdict;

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
    FREEZING(FreezingCheck::assess),
    WAL(WalChecks::wal),
    REPLICATION(WalChecks::replication),
    DISK(HostChecks::disk),
    MEMORY(HostChecks::memory),
    DATA(DataCheck::assess),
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
        return all;
    }

    /** Empty if it does not apply. */
    Optional<Assessment> assess(Evidence run) {
        return rule.apply(run);
    }

    Check toCheck(Assessment assessment) {
        return new Check(label(), assessment.status(), Format.oneLine(assessment.evidence()));
    }
}
