package io.pgsoak.plan;

import java.util.List;
import java.util.Optional;

/** The steps of an experiment. Which one is next follows from the results alone, so a restart finds its place again. */
public sealed interface Plan permits Rounds, Search {
    /** Empty at the end. */
    Optional<PlannedRun> next(List<Result> results);

    /** As many steps as there can be, as far as they are known beforehand. */
    List<PlannedRun> outline();
}
