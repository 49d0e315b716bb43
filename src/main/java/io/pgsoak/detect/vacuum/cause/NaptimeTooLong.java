package io.pgsoak.detect.vacuum.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import java.util.Optional;

/** Autovacuum has not looked at the database since the table fell due. */
final class NaptimeTooLong {
    private NaptimeTooLong() {}

    static Optional<Explanation> explain(Backlog backlog) {
        double nap = backlog.scene()
                .series(Metric.AUTOVACUUM_NAPTIME_SECONDS.of())
                .last()
                .orElse(0);
        if (backlog.sign() != Backlog.Sign.UNSERVED
                || nap < 0.9 * (double) backlog.span().toSeconds()) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.NAPTIME_TOO_LONG,
                Explanation.Blame.SERVER,
                "Autovacuum looks at the database only every " + Words.seconds(nap) + ".",
                "Lower " + backlog.settings().now("autovacuum_naptime") + " to 1min or less, and reload."));
    }
}
