package io.pgsoak.experiment;

import io.pgsoak.model.Labelled;

/** What an experiment asks. */
public enum ExperimentKind implements Labelled {
    /** The same run again and again, on the same data. */
    REPEATS,
    /** One key through a row of values. */
    SWEEP,
    /** Cells against a base. */
    MATRIX,
    /** The highest rate that holds. */
    SEARCH,
    /** One run, which follows its schedule. */
    SCHEDULE,
    /** The least change with which the load is kept up. It has a command of its own. */
    TUNE
}
