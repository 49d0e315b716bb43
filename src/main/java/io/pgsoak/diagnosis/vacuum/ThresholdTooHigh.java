package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Metric;
import java.util.Optional;

/** The vacuum threshold is so high that the table is mostly bloat before autovacuum is due. */
final class ThresholdTooHigh {
    private static final String SCALE = "autovacuum_vacuum_scale_factor";
    private static final String BASE = "autovacuum_vacuum_threshold";

    private static final double LARGE_TABLE_ROWS = 1e8;

    private ThresholdTooHigh() {}

    static Optional<Explanation> explain(VacuumBacklog backlog) {
        if (backlog.sign() != VacuumBacklog.Sign.UNTRIGGERED) {
            return Optional.empty();
        }
        boolean own = backlog.hasOption(SCALE) || backlog.hasOption(BASE);
        String advice = own
                ? "Run " + backlog.alterTable() + " SET (" + backlog.optionName(SCALE) + " = 0.1, "
                        + backlog.optionName(BASE) + " = 50);"
                : "Set " + SCALE + " to 0.2 or less, and " + BASE + " to its default of 50.";
        return Optional.of(new Explanation(
                Cause.THRESHOLD_TOO_HIGH,
                own ? Explanation.Blame.TABLE : Explanation.Blame.SERVER,
                "Vacuum is not due, since the " + (own ? "table" : "server") + " has " + backlog.optionName(SCALE)
                        + " = " + backlog.option(SCALE) + " and " + backlog.optionName(BASE) + " = "
                        + backlog.option(BASE) + ".",
                (backlog.settings().major() >= 18 && backlog.last(Metric.LIVE_ROWS) > LARGE_TABLE_ROWS
                                ? backlog.settings().now("autovacuum_vacuum_max_threshold")
                                        + " caps the vacuum threshold of large tables. "
                                : "")
                        + advice));
    }
}
