package io.pgsoak.detect.vacuum.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.model.alert.Cause;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Every cause of a backlog. */
public final class VacuumCauses {
    /** One that would hide the signs of another comes before it. */
    private static final List<Function<Backlog, Optional<Explanation>>> ALL = List.of(
            AutovacuumDisabled::explain,
            StatisticsReset::explain,
            LockConflict::explain,
            ThresholdTooHigh::explain,
            HorizonHolder::explain,
            MemoryTooSmall::explain,
            CostThrottled::explain,
            WorkersBusy::explain,
            NaptimeTooLong::explain);

    private VacuumCauses() {}

    public static Explanation explain(Backlog backlog) {
        return explain(backlog, cause -> true);
    }

    /** Among the causes that pass a test. */
    public static Explanation explain(Backlog backlog, Predicate<Cause> possible) {
        return ALL.stream()
                .flatMap(cause -> cause.apply(backlog).stream())
                .filter(explanation -> possible.test(explanation.cause()))
                .findFirst()
                .orElseGet(() -> unknown(backlog, advice(backlog.sign())));
    }

    /** Names the grant that might show the cause, if that is missing. */
    static Explanation unknown(Backlog backlog, String advice) {
        return backlog.scene()
                .missingGrant()
                .map(grant -> Explanation.unknown(
                        "This role cannot see what autovacuum's workers do.",
                        advice + " To let pgsoak see why: " + grant))
                .orElse(Explanation.unknown("", advice));
    }

    private static String advice(Backlog.Sign sign) {
        return switch (sign) {
            case FUTILE -> "Run VACUUM VERBOSE on it, which says how many dead rows it has to leave, and why.";
            case SLOW ->
                "Vacuum is slower than the load. See in pg_stat_progress_vacuum where its time goes; fewer indexes or a faster disk help.";
            case UNSERVED, UNTRIGGERED, UNCOUNTED ->
                "Look in the server's log for autovacuums that fail or are cancelled. ";
        };
    }
}
