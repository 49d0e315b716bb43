package io.pgsoak.analysis;

import io.pgsoak.history.Stretch;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Tick;
import io.pgsoak.model.Words;
import java.util.List;

/**
 * The transactions of one type that were tried in some time.
 */
public record Attempts(String type, double done, double failed) {
    private static final int MIN_FAILED = 3;

    /** Of each type that has failed in a stretch. */
    public static List<Attempts> withFailures(Stretch stretch) {
        return stretch.keys(Metric.TRANSACTION_ERRORS).stream()
                .map(key -> of(stretch, key.subject()))
                .filter(attempts -> attempts.failed > 0)
                .toList();
    }

    public static Attempts of(Stretch stretch, String type) {
        return new Attempts(
                type,
                stretch.sum(Metric.TRANSACTIONS.of(type, Tick.COMMITTED))
                        + stretch.sum(Metric.TRANSACTIONS.of(type, Tick.ROLLED_BACK)),
                stretch.sum(Metric.TRANSACTION_ERRORS.of(type)));
    }

    public double tried() {
        return done + failed;
    }

    /** Whether more failed than not, by more than chance would give. */
    public boolean mostlyFail() {
        return done == 0 ? failed >= MIN_FAILED : failed - done >= 2 * Math.sqrt(tried());
    }

    /** Such as {@code 9 of 10 transactions of checkout failed}. */
    public String text() {
        return Words.number(failed) + " of " + Words.count(Math.rint(tried()), "transaction") + " of " + type
                + " failed";
    }
}
