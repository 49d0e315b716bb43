package io.pgsoak.experiment.drill;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The outcomes of one command. This is its JSON.
 *
 * @param server PostgreSQL's version
 * @param processors of the machine that pgsoak ran on
 */
public record Scorecard(
        boolean passed,
        String server,
        int processors,
        int jobs,
        long windowSeconds,
        long seconds,
        Totals totals,
        List<DrillResult> drills) {
    public Scorecard {
        drills = List.copyOf(drills);
    }

    /**
     * Counts of drills, but for the notices.
     *
     * @param wrong faults with a problem that was early or had the wrong cause
     * @param quietControls those without a problem
     */
    public record Totals(
            int faults,
            int named,
            int wrong,
            int resolved,
            int flapped,
            int controls,
            int quietControls,
            int noticesInControls,
            int notRun) {}

    static Scorecard of(
            String server, int processors, int jobs, Duration window, Duration took, List<DrillResult> outcomes) {
        List<Score> faults = scores(outcomes.stream().filter(outcome -> outcome.expected() != null));
        List<Score> controls = scores(outcomes.stream().filter(outcome -> outcome.expected() == null));
        Totals totals = new Totals(
                faults.size(),
                count(faults, score -> score.namedAfterSeconds() != null),
                count(faults, score -> score.wrong() > 0),
                count(faults, score -> score.resolvedAfterSeconds() != null),
                count(faults, Score::flapped),
                controls.size(),
                count(controls, Score::passed),
                controls.stream().mapToInt(Score::notices).sum(),
                outcomes.size() - faults.size() - controls.size());
        return new Scorecard(
                outcomes.stream().allMatch(DrillResult::passed),
                server,
                processors,
                jobs,
                window.toSeconds(),
                took.toSeconds(),
                totals,
                outcomes);
    }

    static List<Score> scores(Stream<DrillResult> outcomes) {
        return outcomes.map(DrillResult::score).filter(Objects::nonNull).toList();
    }

    static int count(List<Score> scores, Predicate<Score> which) {
        return (int) scores.stream().filter(which).count();
    }
}
