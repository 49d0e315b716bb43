package io.pgsoak.diagnosis.verdict;

import com.google.common.collect.Lists;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.stats.ErrorEvents;
import io.pgsoak.diagnosis.stats.TransactionAttempts;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Few transactions fail, and no type mostly does. */
final class ErrorsCheck {
    /** A run in which this share did not succeed fails, however short it is. */
    static final double NEARLY_ALL = 0.9;

    /** A run that is still going needs this many failures for that. */
    private static final int MIN_FAILED = 3;

    /** Failures that are over are forgiven up to this share of all transactions. */
    private static final double MAX_IGNORED = 0.25;

    private static final int MAX_BLOCKS = 200;

    private final Evidence run;
    private final double failed;
    private final double tried;

    private ErrorsCheck(Evidence run) {
        this.run = run;
        failed = run.total(Metric.TRANSACTION_ERRORS) + run.total(Metric.TRANSACTIONS_UNKNOWN);
        tried = failed + run.transactions();
    }

    static Optional<Assessment> assess(Evidence run) {
        if (run.isWatched()) {
            return Optional.empty();
        }
        return Optional.of(
                run.has(Metric.TRANSACTION_ERRORS)
                        ? new ErrorsCheck(run).assess()
                        : Assessment.unseen("No count of failures was recorded."));
    }

    private Assessment assess() {
        if (failed == 0) {
            return Assessment.ok("None of " + Format.count(Math.rint(tried), "transaction") + " failed.");
        }
        String text = Format.number(failed) + " of " + Format.count(Math.rint(tried), "transaction") + " ("
                + Format.percent(failed / tried) + ") failed or went unanswered." + error(ErrorEvents.ANY_TYPE);
        if (failed >= NEARLY_ALL * tried && (failed >= MIN_FAILED || run.ending() != null)) {
            return Assessment.failing(text);
        }
        CheckAlerts problems = CheckAlerts.of(run, AlertName.ERRORS_RISING);
        return problems.standing()
                .or(this::ofTypes)
                .or(() -> failed > run.verdictSettings().errors() * tried ? tooMany(text) : Optional.empty())
                .orElse(Assessment.ok(text + problems.overcome()));
    }

    /** A type whose alert has resolved works again. */
    private Optional<Assessment> ofTypes() {
        RunTrend trend = run.trend();
        return TransactionAttempts.withFailures(trend.between(0, trend.seconds())).stream()
                .filter(attempts -> attempts.failed() > attempts.done())
                .filter(attempts -> !run.verdictSettings().isSilenced(AlertName.ERRORS_RISING, attempts.type()))
                .filter(attempts -> {
                    TransactionAttempts lately = TransactionAttempts.of(
                            trend.between(run.startOfLast(1 / 6.0), trend.seconds()), attempts.type());
                    return lately.failed() >= lately.done();
                })
                .max(Comparator.comparing(TransactionAttempts::mostlyFail))
                .map(attempts -> {
                    String text = attempts.text() + "." + error(attempts.type());
                    return attempts.mostlyFail() ? Assessment.failing(text) : Assessment.notLevel(text, run);
                });
    }

    /** Empty for one or two bursts that are over. */
    private Optional<Assessment> tooMany(String text) {
        RunTrend trend = run.trend();
        double end = trend.seconds();
        int blocks = (int) Math.max(1, Math.min(MAX_BLOCKS, end / trend.resolution()));
        double[] shares = IntStream.range(0, blocks)
                .mapToDouble(i -> share(trend.between(end * i / blocks, end * (i + 1) / blocks)))
                .toArray();
        long bursts = CheckAlerts.episodes(
                shares, share -> share > run.verdictSettings().errors());
        if (bursts >= CheckAlerts.MIN_RETURNS
                && !run.verdictSettings().isSilenced(AlertName.ERRORS_RISING, DetectorContext.WORKLOAD)) {
            return Optional.of(Assessment.failing("Failures came " + Format.count(bursts, "time") + ". " + text));
        }
        boolean over = bursts < CheckAlerts.MIN_RETURNS
                && failed <= MAX_IGNORED * tried
                && share(trend.between(end - run.windowSeconds(), end))
                        <= run.verdictSettings().errors() / 2;
        return over ? Optional.empty() : Optional.of(Assessment.doubtful(text));
    }

    private static double share(AggregateInterval interval) {
        double failed = interval.sum(Metric.TRANSACTION_ERRORS) + interval.sum(Metric.TRANSACTIONS_UNKNOWN);
        return failed == 0 ? 0 : failed / (failed + interval.sum(Metric.THROUGHPUT_TPS));
    }

    private String error(String type) {
        return ErrorEvents.sentence(Lists.reverse(run.events(Event.Kind.TRANSACTION_FAILED)), type);
    }
}
