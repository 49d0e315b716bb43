package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Every cause of a backlog. */
final class VacuumCauses {
    /** One that would hide the signs of another comes before it. */
    private static final List<Function<VacuumBacklog, Optional<Explanation>>> ALL = List.of(
            NotStartedCauses::autovacuumDisabled,
            NotStartedCauses::statisticsReset,
            LockConflict::explain,
            NotStartedCauses::thresholdTooHigh,
            HorizonHolder::explain,
            MemoryTooSmall::explain,
            CostThrottled::explain,
            NotStartedCauses::workersBusy,
            NotStartedCauses::naptimeTooLong);

    private VacuumCauses() {}

    static Explanation explain(VacuumBacklog backlog) {
        return explain(backlog, cause -> true);
    }

    /** Among the causes that pass a test. */
    static Explanation explain(VacuumBacklog backlog, Predicate<Cause> possible) {
        return ALL.stream()
                .flatMap(cause -> cause.apply(backlog).stream())
                .filter(explanation -> possible.test(explanation.cause()))
                .findFirst()
                .orElseGet(() -> unknown(backlog, advice(backlog.sign())));
    }

    /** Names the grant that might show the cause, if that is missing. */
    static Explanation unknown(VacuumBacklog backlog, String advice) {
        return backlog.context()
                .missingGrant()
                .map(grant -> Explanation.unknown(
                        "This role cannot see what autovacuum's workers do.",
                        advice + " To let pgsoak see why: " + grant))
                .orElse(Explanation.unknown("", advice));
    }

    private static String advice(VacuumBacklog.Sign sign) {
        return switch (sign) {
            case NOTHING_REMOVED -> "Run VACUUM VERBOSE on it, which says how many dead rows it has to leave, and why.";
            case SLOW ->
                "Vacuum is slower than the load. See in pg_stat_progress_vacuum where its time goes; fewer indexes or a faster disk help.";
            case UNSERVED, UNTRIGGERED, UNCOUNTED ->
                "Look in the server's log for autovacuums that fail or are cancelled. ";
        };
    }
}
