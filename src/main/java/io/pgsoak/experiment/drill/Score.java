package io.pgsoak.experiment.drill;

import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Severity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the detectors did in one drill. What does not apply, as most of it does not to a control, is null.
 *
 * @param failures why it did not pass, in words
 * @param injectedAtSecond since the load began
 * @param namedAfterSeconds from the injection; null if the fault was not named in time
 * @param allowedSeconds the time that there was for that
 * @param resolvedAfterSeconds from the lift until the last alert of the fault resolved; null if that was not in time
 * @param wrong problems before the injection, in a control, or with a cause that is not the fault's
 * @param findings alerts of the fault that follow from no other
 * @param notices those that the fault does not account for
 * @param flapped whether an alert of the fault fired twice for one subject
 */
record Score(
        boolean passed,
        List<String> failures,
        @Nullable Long injectedAtSecond,
        @Nullable Long liftedAtSecond,
        @Nullable Long namedAfterSeconds,
        @Nullable Long allowedSeconds,
        @Nullable Long resolvedAfterSeconds,
        int wrong,
        int findings,
        int notices,
        boolean flapped,
        List<Seen> alerts) {
    Score {
        failures = List.copyOf(failures);
        alerts = List.copyOf(alerts);
    }

    /** One firing, with its last diagnosis. Seconds count from when the load began. */
    record Seen(
            AlertName name,
            String subject,
            Cause cause,
            Severity severity,
            long firedAtSecond,
            @Nullable Long resolvedAtSecond,
            String evidence,
            String advice) {}
}
