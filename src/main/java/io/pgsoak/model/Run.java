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
    /** Why a run ended. The labels are stored, so they may never change. */
    public enum EndReason implements Labelled {
        /** Its time was up, or its transactions were done. */
        COMPLETED(State.FINISHED),
        /** By an operator, by the guard, or for a limit that was broken for good. */
        STOP_COMMAND(State.STOPPED),
        /** By a signal, or by a kill and another run. */
        INTERRUPTED(State.STOPPED),
        ERROR(State.FAILED);

        private final State state;

        EndReason(State state) {
            this.state = state;
        }
    }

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
     * @param shortIntervals whether the private server's autovacuum_naptime and checkpoint interval were shortened
     * @param configuration the effective settings as JSON, from which the run is resumed
     * @param manifest the server, the machines and the seeds as JSON
     */
    public record Setup(
            String target,
            String serverVersion,
            String workload,
            @Nullable Duration duration,
            boolean shortIntervals,
            String configuration,
            String manifest) {}

    /**
     * How a run ended.
     *
     * @param consistency null if the data was not checked
     * @param unchecked whether that is because the check could not be done
     * @param remark why it ended early, or why the data was not checked
     */
    public record Ending(
            EndReason reason,
            Instant at,
            @Nullable Consistency consistency,
            boolean unchecked,
            @Nullable String remark) {
        public static Ending finished(Instant at, @Nullable Consistency consistency) {
            return new Ending(EndReason.COMPLETED, at, consistency, false, null);
        }

        public State state() {
            return reason.state;
        }
    }

    public State state() {
        return ending == null ? State.RUNNING : ending.state();
    }

    /** Whether it has finished, or was told to stop. A daemon does not do such a run again of its own accord. */
    public boolean isSettled() {
        return ending != null && (ending.reason == EndReason.COMPLETED || ending.reason == EndReason.STOP_COMMAND);
    }

    public @Nullable Consistency consistency() {
        return ending == null ? null : ending.consistency();
    }
}
