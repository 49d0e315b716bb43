package io.pgsoak.diagnosis.verdict;

import com.google.common.collect.Comparators;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Metric;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether the server can keep this load up. One failing check is enough to say no; saying yes takes every check that applies.
 *
 * @param needed for a run that was too short, the duration that should settle it
 * @param notCovered a sentence on each thing that no check speaks for, since it cannot be seen from where pgsoak runs
 */
public record Verdict(
        Answer answer, String reason, @Nullable Duration needed, List<Check> checks, List<String> notCovered) {
    /** The three answers. */
    public enum Answer implements Labelled {
        SUSTAINABLE,
        UNSUSTAINABLE,
        INCONCLUSIVE
    }

    /**
     * A check that is unknown.
     *
     * @param needed the length of run that should settle it; null if length alone would not
     * @param unseen whether it is unknown for want of data that no other run would have
     */
    public record Doubt(Check check, @Nullable Duration needed, boolean unseen) {}

    public static List<Doubt> doubts(Evidence run) {
        List<Doubt> doubts = new ArrayList<>();
        CheckName.assessAll(run).forEach((name, assessment) -> {
            if (assessment.status() == Check.Status.UNKNOWN) {
                doubts.add(new Doubt(
                        name.toCheck(assessment),
                        assessment.needed(),
                        assessment.needed() == null && !assessment.unsettled()));
            }
        });
        return doubts;
    }

    public static Verdict of(Evidence run) {
        Map<CheckName, Assessment> all = CheckName.assessAll(run);
        List<Check> checks = all.entrySet().stream()
                .map(check -> check.getKey().toCheck(check.getValue()))
                .toList();
        Answer answer = answer(checks);
        Duration needed = answer == Answer.INCONCLUSIVE ? needed(all.values()) : null;
        String reason = switch (answer) {
            case SUSTAINABLE ->
                "All " + checks.size() + " checks are ok after " + Format.duration(run.elapsed()) + "."
                        + new CheckAlerts(run, run.alerts()).overcome();
            case UNSUSTAINABLE -> faults(run, checks);
            case INCONCLUSIVE ->
                unknown(checks) + (needed == null ? "" : " A run of " + Format.duration(needed) + " should settle it.");
        };
        return new Verdict(answer, reason, needed, checks, notCovered(run));
    }

    /** The checks that a record of load alone can be held to. */
    public static List<Check> ofLoad(Evidence run) {
        return Stream.concat(
                        Stream.of(CheckName.THROUGHPUT, CheckName.LATENCY, CheckName.ERRORS, CheckName.AVAILABILITY)
                                .flatMap(name -> name.assess(run).map(name::toCheck).stream()),
                        DurationCheck.withoutCheckpoints(run).map(CheckName.DURATION::toCheck).stream())
                .toList();
    }

    public static Answer answer(List<Check> checks) {
        if (!with(Check.Status.FAILING, checks).isEmpty()) {
            return Answer.UNSUSTAINABLE;
        }
        return with(Check.Status.UNKNOWN, checks).isEmpty() ? Answer.SUSTAINABLE : Answer.INCONCLUSIVE;
    }

    private static List<Check> with(Check.Status status, List<Check> checks) {
        return checks.stream().filter(check -> check.status() == status).toList();
    }

    /** The problems that no other explains, and the evidence of the checks that fail without one. */
    private static String faults(Evidence run, List<Check> checks) {
        List<Alert> problems =
                run.alerts().stream().filter(Alert::isUnresolvedProblem).toList();
        List<String> findings = problems.stream()
                .filter(alert -> problems.stream().noneMatch(other -> other.id().equals(alert.root())))
                .map(Alert::headline)
                .distinct()
                .toList();
        return Stream.concat(
                        findings.isEmpty() ? Stream.of() : Stream.of(Format.list(findings) + "."),
                        with(Check.Status.FAILING, checks).stream()
                                .map(Check::evidence)
                                .filter(evidence ->
                                        problems.stream().noneMatch(alert -> evidence.startsWith(alert.headline()))))
                .collect(Collectors.joining(" "));
    }

    private static String unknown(List<Check> checks) {
        List<Check> unknown = with(Check.Status.UNKNOWN, checks);
        // The run's length comes last among the checks, and is the first thing to fix.
        Check main = unknown.stream()
                .filter(check -> check.name().equals(CheckName.DURATION.label()))
                .findFirst()
                .orElse(unknown.get(0));
        return "No check fails, but "
                + Format.list(unknown.stream().map(Check::name).toList()) + (unknown.size() == 1 ? " is" : " are")
                + " unknown. " + main.evidence();
    }

    /** Null if some check is unknown for a reason that time alone would not remove. */
    private static @Nullable Duration needed(Collection<Assessment> all) {
        Duration longest = Duration.ZERO;
        for (Assessment assessment : all) {
            Duration needed = assessment.needed();
            if (needed != null) {
                longest = Comparators.max(longest, needed);
            } else if (assessment.status() == Check.Status.UNKNOWN) {
                return null;
            }
        }
        long step = longest.toHours() < 2 ? 900 : longest.toDays() < 2 ? 3600 : 86_400;
        return Duration.ofSeconds((longest.toSeconds() + step - 1) / step * step);
    }

    private static List<String> notCovered(Evidence run) {
        List<String> gaps = new ArrayList<>(run.elapsed().isZero() ? List.of() : HostChecks.notCovered(run));
        if (!run.has(Metric.STATEMENT_CALLS) && !run.remedy("Statements").isEmpty()) {
            gaps.add("The cost of each statement." + run.remedy("Statements"));
        }
        if (!run.remedy("Sequences").isEmpty()) {
            gaps.add("The sequences that this role cannot read." + run.remedy("Sequences"));
        }
        if (run.isWatched()) {
            gaps.add("The latency, the errors and the data of load from elsewhere, which only its clients see.");
        }
        run.events(Event.Kind.COMMITS_UNCHECKED).stream().findFirst().ifPresent(event -> gaps.add(event.text()));
        return gaps;
    }
}
