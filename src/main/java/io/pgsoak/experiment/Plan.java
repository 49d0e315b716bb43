package io.pgsoak.experiment;

import io.pgsoak.history.RunHistory;
import java.util.List;
import java.util.Optional;

/** The steps of an experiment. Which one is next follows from the results alone, so a restart finds its place again. */
public sealed interface Plan permits Rounds, RateSearch, Tuning, Slices {
    /** Empty at the end. */
    Optional<PlannedRun> next(List<StepResult> results);

    /** As many steps as there can be, as far as they are known beforehand. */
    List<PlannedRun> outline();

    /** What came of a step whose run has ended. It has failed if the plan cannot go by it. */
    default StepResult read(PlannedRun step, RunHistory history) {
        return StepResult.of(step, history);
    }
}
