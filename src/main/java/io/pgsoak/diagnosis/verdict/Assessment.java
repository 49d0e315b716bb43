package io.pgsoak.diagnosis.verdict;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a run stands against one check.
 *
 * @param needed for one that is unknown, the length of run that should settle it; null if length alone would not
 * @param unsettled whether it is unknown because something was seen to be wrong or still rising, and not for want of data
 */
record Assessment(
        Check.Status status, String evidence, @Nullable Duration needed, boolean unsettled) {
    static Assessment ok(String evidence) {
        return new Assessment(Check.Status.OK, evidence, null, false);
    }

    static Assessment failing(String evidence) {
        return new Assessment(Check.Status.FAILING, evidence, null, false);
    }

    /** It cannot be seen. The evidence says what would show it. */
    static Assessment unseen(String evidence) {
        return new Assessment(Check.Status.UNKNOWN, evidence, null, false);
    }

    static Assessment tooShort(String evidence, Duration needed) {
        return new Assessment(Check.Status.UNKNOWN, evidence, needed, false);
    }

    /** It is not level yet, and a run twice as long should show whether it gets there. */
    static Assessment notLevel(String evidence, Evidence run) {
        return new Assessment(Check.Status.UNKNOWN, evidence, run.elapsed().multipliedBy(2), true);
    }

    /** It is not well, but not shown to be the server's fault either. */
    static Assessment doubtful(String evidence) {
        return new Assessment(Check.Status.UNKNOWN, evidence, null, true);
    }
}
