package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import io.pgsoak.model.RelationNames;
import java.util.Optional;

/** Each reset of the statistics zeroes the count of dead rows, so that it never reaches the vacuum threshold. */
final class StatisticsReset {
    private StatisticsReset() {}

    static Optional<Explanation> explain(VacuumBacklog backlog) {
        return backlog.sign() == VacuumBacklog.Sign.UNCOUNTED
                ? Optional.of(new Explanation(
                        Cause.STATISTICS_RESET,
                        Explanation.Blame.SERVER,
                        "The statistics keep being reset, which zeroes the count that autovacuum goes by.",
                        "Stop the job that calls pg_stat_reset(), and have monitoring take differences instead. Then run VACUUM "
                                + RelationNames.ownerOf(backlog.table()) + ";"))
                : Optional.empty();
    }
}
