package io.pgsoak.detect.verdict;

import com.google.common.collect.Lists;
import io.pgsoak.analysis.Attempts;
import io.pgsoak.analysis.ErrorLog;
import io.pgsoak.detect.Scene;
import io.pgsoak.history.Course;
import io.pgsoak.history.Stretch;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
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
    private static final double MAX_FORGIVEN = 0.25;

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
            return Assessment.ok("None of " + Words.count(Math.rint(tried), "transaction") + " failed.");
        }
        String text = Words.number(failed) + " of " + Words.count(Math.rint(tried), "transaction") + " ("
                + Words.percent(failed / tried) + ") failed or went unanswered." + error(ErrorLog.ANY_TYPE);
        if (failed >= NEARLY_ALL * tried && (failed >= MIN_FAILED || run.ending() != null)) {
            return Assessment.failing(text);
        }
        Problems problems = Problems.of(run, AlertName.ERRORS_RISING);
        return problems.standing()
                .or(this::ofTypes)
                .or(() -> failed > run.terms().errors() * tried ? tooMany(text) : Optional.empty())
                .orElse(Assessment.ok(text + problems.overcome()));
    }

    /** A type whose alert has resolved works again. */
    private Optional<Assessment> ofTypes() {
        Course course = run.course();
        return Attempts.withFailures(course.between(0, course.seconds())).stream()
                .filter(attempts -> attempts.failed() > attempts.done())
                .filter(attempts -> !run.terms().isSilenced(AlertName.ERRORS_RISING, attempts.type()))
                .filter(attempts -> {
                    Attempts lately =
                            Attempts.of(course.between(run.startOfLast(1 / 6.0), course.seconds()), attempts.type());
                    return lately.failed() >= lately.done();
                })
                .max(Comparator.comparing(Attempts::mostlyFail))
                .map(attempts -> {
                    String text = attempts.text() + "." + error(attempts.type());
                    return attempts.mostlyFail() ? Assessment.failing(text) : Assessment.notLevel(text, run);
                });
    }

    /** Empty for one or two bursts that are over. */
    private Optional<Assessment> tooMany(String text) {
        Course course = run.course();
        double end = course.seconds();
        int blocks = (int) Math.max(1, Math.min(MAX_BLOCKS, end / course.grain()));
        double[] shares = IntStream.range(0, blocks)
                .mapToDouble(i -> share(course.between(end * i / blocks, end * (i + 1) / blocks)))
                .toArray();
        long bursts = Problems.spells(shares, share -> share > run.terms().errors());
        if (bursts >= Problems.MIN_RETURNS && !run.terms().isSilenced(AlertName.ERRORS_RISING, Scene.WORKLOAD)) {
            return Optional.of(Assessment.failing("Failures came " + Words.count(bursts, "time") + ". " + text));
        }
        boolean over = bursts < Problems.MIN_RETURNS
                && failed <= MAX_FORGIVEN * tried
                && share(course.between(end - run.windowSeconds(), end))
                        <= run.terms().errors() / 2;
        return over ? Optional.empty() : Optional.of(Assessment.doubtful(text));
    }

    private static double share(Stretch stretch) {
        double failed = stretch.sum(Metric.TRANSACTION_ERRORS) + stretch.sum(Metric.TRANSACTIONS_UNKNOWN);
        return failed == 0 ? 0 : failed / (failed + stretch.sum(Metric.THROUGHPUT_TPS));
    }

    private String error(String type) {
        return ErrorLog.sentence(Lists.reverse(run.events(Event.Kind.TRANSACTION_FAILED)), type);
    }
}
