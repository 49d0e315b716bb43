package io.pgsoak.run.control;

import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.model.Run;
import io.pgsoak.report.Summary;
import java.nio.file.Path;

/** Follows a run. It is called on the run's own thread, and must not block. */
public interface RunObserver {
    /** Hears that the load of a run, new or resumed, is about to begin. */
    default void loadBegins(Run run) {}

    /**
     * Hears what the engine has just produced.
     *
     * @param stored false while the history cannot be written
     */
    void advanced(EngineOutput output, RunStatus status, boolean stored);

    /** Hears that the load has ended. */
    default void loadEnded() {}

    /** Hears the summary of a run that has ended. */
    default void runEnded(Summary summary) {}

    /** Hears where the HTML report of a run that has ended is. */
    default void reportWritten(String runId, Path html) {}
}
