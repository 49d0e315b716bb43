package io.pgsoak.model;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One soak: what was asked for, and how it ended.
 *
 * @param ending null until the run has ended
 */
public record Run(
        String id, Instant startedAt, Setup setup, @Nullable Ending ending) {
    /** How the remark on a run that was ordered to stop begins. It is stored, so it may never change. */
    public static final String ORDERED_TO_STOP = "The run was stopped";

    /** How the remark on a run whose data could not be checked ends. It is stored too. */
    public static final String UNCHECKED = "Check it with 'pgsoak verify'.";

    /** Where a run stands. */
    public enum State implements Labelled {
        RUNNING,
        FINISHED,
        STOPPED,
        FAILED
    }

    /**
     * What a run was started with. It holds no secret.
     *
     * @param target the server, for people to read
     * @param workload the load, for people to read
     * @param duration null for a run without an end
     * @param hurried whether the private server's autovacuum nap and checkpoint interval were shortened
     * @param configuration the effective settings as JSON, from which the run is resumed
     * @param manifest the server, the machines and the seeds as JSON
     */
    public record Setup(
            String target,
            String serverVersion,
            String workload,
            @Nullable Duration duration,
            boolean hurried,
            String configuration,
            String manifest) {}

    /**
     * How a run ended.
     *
     * @param consistency null if the data was not checked
     * @param remark why it ended early, or why the data was not checked
     */
    public record Ending(
            State state,
            Instant at,
            @Nullable Consistency consistency,
            @Nullable String remark) {}

    public State state() {
        return ending == null ? State.RUNNING : ending.state();
    }

    /** Whether it has finished, or was ordered to stop. A daemon does not do such a run again of its own accord. */
    public boolean isSettled() {
        return state() == State.FINISHED
                || (ending != null && ending.remark() != null && ending.remark().startsWith(ORDERED_TO_STOP));
    }

    public @Nullable Consistency consistency() {
        return ending == null ? null : ending.consistency();
    }
}
