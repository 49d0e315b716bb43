package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import java.util.Optional;

/** Autovacuum has not looked at the database since the table fell due. */
final class NaptimeTooLong {
    private NaptimeTooLong() {}

    static Optional<Explanation> explain(VacuumBacklog backlog) {
        double naptime = backlog.context()
                .series(Metric.AUTOVACUUM_NAPTIME_SECONDS.of())
                .last()
                .orElse(0);
        if (backlog.sign() != VacuumBacklog.Sign.UNSERVED
                || naptime < 0.9 * (double) backlog.span().toSeconds()) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.NAPTIME_TOO_LONG,
                Explanation.Blame.SERVER,
                "Autovacuum looks at the database only every " + Format.seconds(naptime) + ".",
                "Lower " + backlog.settings().now("autovacuum_naptime") + " to 1min or less, and reload."));
    }
}
