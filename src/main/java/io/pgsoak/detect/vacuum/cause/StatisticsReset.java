package io.pgsoak.detect.vacuum.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.model.Relations;
import io.pgsoak.model.alert.Cause;
import java.util.Optional;

/** Each reset of the statistics zeroes the count of dead rows, so that it never reaches the vacuum threshold. */
final class StatisticsReset {
    private StatisticsReset() {}

    static Optional<Explanation> explain(Backlog backlog) {
        return backlog.sign() == Backlog.Sign.UNCOUNTED
                ? Optional.of(new Explanation(
                        Cause.STATISTICS_RESET,
                        Explanation.Blame.SERVER,
                        "The statistics keep being reset, which zeroes the count that autovacuum goes by.",
                        "Stop the job that calls pg_stat_reset(), and have monitoring take differences instead. Then run VACUUM "
                                + Relations.ownerOf(backlog.table()) + ";"))
                : Optional.empty();
    }
}
