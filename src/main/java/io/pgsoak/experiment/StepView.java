package io.pgsoak.experiment;

import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.diagnosis.verdict.LimitResult;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Severity;
import io.pgsoak.report.ConsistencyView;
import io.pgsoak.report.Percentiles;
import io.pgsoak.report.Summary;
import io.pgsoak.report.compare.RunEvent;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A step in a line. Its run has the rest. Of one that failed, all but the first four and the error are null.
 *
 * @param settings how it differs from the experiment's own configuration
 * @param problems the alerts that stood at its end, with their causes
 * @param brokenLimits a sentence for each of the user's limits that its run did not keep
 * @param openChecks the names of the checks that are not ok, but for that of the length
 * @param consistent null if the data was not checked
 */
record StepView(
        int number,
        String label,
        int repeat,
        Map<String, String> settings,
        @Nullable String error,
        @Nullable String run,
        Verdict.@Nullable Answer verdict,
        @Nullable Double seconds,
        @Nullable Long transactions,
        @Nullable Long errors,
        Summary.@Nullable Rows rows,
        Summary.@Nullable Throughput throughput,
        @Nullable Percentiles latencyMillis,
        Summary.@Nullable Space space,
        List<String> problems,
        List<String> brokenLimits,
        @Nullable Boolean consistent,
        boolean driverLimited,
        List<String> openChecks,
        List<RunEvent> events) {

    static StepView of(int number, StepResult result) {
        Variant variant = result.step().variant();
        Optional<Summary> run = Optional.ofNullable(result.measured()).map(StepResult.Measured::summary);
        return new StepView(
                number,
                variant.label(),
                result.step().repeat(),
                variant.keys(),
                result.error(),
                run.map(Summary::id).orElse(null),
                run.map(Summary::verdict).orElse(null),
                run.map(Summary::seconds).orElse(null),
                run.map(Summary::transactions).orElse(null),
                run.map(Summary::errors).orElse(null),
                run.map(Summary::rows).orElse(null),
                run.map(Summary::throughput).orElse(null),
                run.map(Summary::latencyMillis).orElse(null),
                run.map(Summary::space).orElse(null),
                run.stream()
                        .flatMap(summary -> summary.alerts().stream())
                        .filter(alert -> alert.severity() == Severity.PROBLEM && alert.resolvedAt() == null)
                        .map(alert -> alert.name().label()
                                + (alert.cause() == Cause.UNKNOWN
                                        ? ""
                                        : " (" + alert.cause().label() + ")"))
                        .distinct()
                        .toList(),
                run.stream()
                        .flatMap(summary -> summary.limits().stream())
                        .filter(limit -> Objects.equals(limit.passed(), false))
                        .map(LimitResult::text)
                        .toList(),
                run.map(Summary::consistency).map(ConsistencyView::consistent).orElse(null),
                run.filter(summary -> summary.driver().limited()).isPresent(),
                run.stream()
                        .flatMap(summary -> summary.checks().stream())
                        .filter(check -> check.status() != Check.Status.OK
                                && !check.name().equals("duration"))
                        .map(Check::name)
                        .toList(),
                Stream.ofNullable(result.measured())
                        .flatMap(measured -> measured.contender().events().stream())
                        .toList());
    }
}
