package io.pgsoak.diagnosis.stats;

import io.pgsoak.history.AggregateInterval;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Tick;
import java.util.List;

/**
 * The transactions of one type that were tried in some time.
 */
public record TransactionAttempts(String type, double done, double failed) {
    private static final int MIN_FAILED = 3;

    /** Of each type that has failed in an interval. */
    public static List<TransactionAttempts> withFailures(AggregateInterval interval) {
        return interval.keys(Metric.TRANSACTION_ERRORS).stream()
                .map(key -> of(interval, key.subject()))
                .filter(attempts -> attempts.failed > 0)
                .toList();
    }

    public static TransactionAttempts of(AggregateInterval interval, String type) {
        return new TransactionAttempts(
                type,
                interval.sum(Metric.TRANSACTIONS.of(type, Tick.COMMITTED))
                        + interval.sum(Metric.TRANSACTIONS.of(type, Tick.ROLLED_BACK)),
                interval.sum(Metric.TRANSACTION_ERRORS.of(type)));
    }

    double tried() {
        return done + failed;
    }

    /** Whether more failed than not, by more than chance would give. */
    public boolean mostlyFail() {
        return done == 0 ? failed >= MIN_FAILED : failed - done >= 2 * Math.sqrt(tried());
    }

    /** Such as {@code 9 of 10 transactions of checkout failed}. */
    public String text() {
        return Format.number(failed) + " of " + Format.count(Math.rint(tried()), "transaction") + " of " + type
                + " failed";
    }
}
