package io.pgsoak.diagnosis.projection;

import io.pgsoak.model.IdKind;
import org.jspecify.annotations.Nullable;

/** A simulated vacuum or analyze of one table. */
final class Job {
    /** In the place of the rows that a vacuum removes. */
    static final double ANALYZE = -1;

    final SimulatedTable table;
    final double began;
    /** With the whole budget to itself. */
    final double sleepSeconds;

    final double workSeconds;
    final double removed;
    /** The kind of id for which it freezes the table; null if it does not. */
    final @Nullable IdKind freezing;
    /** From then on it no longer sleeps. */
    final double failsafeAt;

    final double readBytes;
    final double writtenBytes;

    /** The share of it that is still to be done. */
    double left = 1;

    Job(
            SimulatedTable table,
            double began,
            double sleepSeconds,
            double workSeconds,
            double removed,
            @Nullable IdKind freezing,
            double failsafeAt,
            double readBytes,
            double writtenBytes) {
        this.table = table;
        this.began = began;
        this.sleepSeconds = sleepSeconds;
        this.workSeconds = workSeconds;
        this.removed = removed;
        this.freezing = freezing;
        this.failsafeAt = failsafeAt;
        this.readBytes = readBytes;
        this.writtenBytes = writtenBytes;
    }

    boolean isAnalyze() {
        return removed == ANALYZE;
    }

    boolean sharesBudget() {
        return !table.settings.hasOwnBudget;
    }

    /** How long all of it takes, while it has a share of the workers' budget. */
    double seconds(double share, double now) {
        return workSeconds + (now >= failsafeAt ? 0 : sharesBudget() ? sleepSeconds / share : sleepSeconds);
    }
}
