package io.pgsoak.diagnosis.service;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.ErrorEvents;
import io.pgsoak.diagnosis.stats.TransactionAttempts;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Transactions keep failing, on a server that is up: a share of all, or most of one type, however rare that is. */
public final class ErrorsRising extends Detector {
    /** In each half of the window. A burst, as when all connections are cut at once, falls into one. */
    private static final int MIN_COUNT = 3;

    public ErrorsRising() {
        super(AlertName.ERRORS_RISING);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        Duration window = context.window();
        if (context.recent().all(Metric.TRANSACTION_ERRORS).isEmpty()
                || !context.covers(window)
                || context.alerts().hasFiredSince(AlertName.TARGET_DOWN, context.ago(window))) {
            return List.of();
        }
        List<Finding> ofAll = ofAll(context);
        boolean named = ofAll.stream().anyMatch(finding -> finding.fault() != null);
        // The alert on all names the types that fail.
        return Stream.concat(ofAll.stream(), named ? Stream.of() : ofTypes(context))
                .toList();
    }

    private Stream<Finding> ofTypes(DetectorContext context) {
        return context.recent().subjects(Metric.TRANSACTION_ERRORS).stream()
                .filter(type -> !type.equals(DetectorContext.WORKLOAD))
                .flatMap(type -> ofType(context, type).stream());
    }

    /** It looks as far back as it takes to find enough attempts. */
    private Optional<Finding> ofType(DetectorContext context, String type) {
        RunTrend trend = context.trend();
        double end = trend.seconds();
        double window = (double) context.window().toSeconds();
        boolean fires = context.alerts().firing(name()).stream()
                .anyMatch(alert -> alert.subject().equals(type));
        if (!fires && trend.curve(Metric.TRANSACTION_ERRORS.of(type)).sum(end - window, end) == 0) {
            return Optional.empty();
        }
        for (double seconds = window; seconds < 2 * end; seconds *= 2) {
            TransactionAttempts attempts = TransactionAttempts.of(trend.between(end - seconds, end), type);
            if (attempts.done() > attempts.failed()) {
                return Optional.of(Finding.clear(type));
            }
            // A burst, as when all connections are cut at once, is over within half the time.
            if (attempts.mostlyFail()
                    && TransactionAttempts.of(trend.between(end - seconds / 2, end), type)
                                    .failed()
                            > 0) {
                return Optional.of(fault(
                        type,
                        attempts.text() + " in " + Format.seconds(Math.min(seconds, end)) + "."
                                + ErrorEvents.sentence(
                                        context.recent().events(Event.Kind.TRANSACTION_FAILED, Instant.EPOCH), type)));
            }
        }
        return Optional.empty();
    }

    private static Finding fault(String subject, String evidence) {
        return Explanation.unknown(
                        "",
                        "The server's log has each error in full. Look for a time limit, a lost privilege, a changed table or a full disk.")
                .of(subject, Severity.PROBLEM, evidence);
    }

    private static List<Finding> ofAll(DetectorContext context) {
        Duration window = context.window();
        Instant from = context.ago(window);
        Instant middle = context.ago(window.dividedBy(2));
        double most = context.thresholds().errors();
        if (share(context, middle, context.now()) < most / 2) {
            return context.isFiring(AlertName.ERRORS_RISING)
                    ? List.of(Finding.clear(DetectorContext.WORKLOAD))
                    : List.of();
        }
        double early = failed(context, from, middle);
        double late = failed(context, middle, context.now());
        if (Math.min(early, late) < MIN_COUNT
                || Math.min(share(context, from, middle), share(context, middle, context.now())) < most) {
            return List.of();
        }
        List<String> types = context.recent().subjects(Metric.TRANSACTION_ERRORS).stream()
                .filter(type ->
                        context.series(Metric.TRANSACTION_ERRORS.of(type)).sum(from, context.now()) > 0)
                .toList();
        String error = context.tick() instanceof Tick.Driven tick ? tick.lastError() : "";
        return List.of(fault(
                DetectorContext.WORKLOAD,
                Format.count(Math.rint(early + late), "transaction") + " ("
                        + Format.percent(share(context, from, context.now()))
                        + ") failed or went unanswered in " + Format.duration(window)
                        + (types.isEmpty() || context.tick() instanceof Tick.Counted
                                ? ""
                                : ", of " + Format.list(types))
                        + "."
                        + (error.isEmpty() ? "" : " The last error was: " + error + ".")));
    }

    private static double failed(DetectorContext context, Instant from, Instant to) {
        return context.recent().sum(Metric.TRANSACTION_ERRORS, from, to)
                + context.recent().sum(Metric.TRANSACTIONS_UNKNOWN, from, to);
    }

    private static double share(DetectorContext context, Instant from, Instant to) {
        double failed = failed(context, from, to);
        return failed == 0
                ? 0
                : failed / (failed + context.series(Metric.THROUGHPUT_TPS.of()).sum(from, to));
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        return context.trend().failingSince((from, to) -> {
            AggregateInterval then = context.trend().between(from, to);
            if (subject.equals(DetectorContext.WORKLOAD)) {
                return then.sum(Metric.TRANSACTION_ERRORS) + then.sum(Metric.TRANSACTIONS_UNKNOWN) == 0;
            }
            TransactionAttempts attempts = TransactionAttempts.of(then, subject);
            return attempts.done() > attempts.failed();
        });
    }
}
