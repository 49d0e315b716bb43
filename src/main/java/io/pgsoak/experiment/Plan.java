package io.pgsoak.experiment;

import java.util.List;
import java.util.Optional;

/** The steps of an experiment. Which one is next follows from the results alone, so a restart finds its place again. */
public sealed interface Plan permits Rounds, RateSearch {
    /** Empty at the end. */
    Optional<PlannedRun> next(List<StepResult> results);

    /** As many steps as there can be, as far as they are known beforehand. */
    List<PlannedRun> outline();
}
