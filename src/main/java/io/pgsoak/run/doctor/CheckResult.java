package io.pgsoak.run.doctor;

import io.pgsoak.model.Labelled;
import org.jspecify.annotations.Nullable;

/**
 * What a check found.
 *
 * @param fix for a check that could not be made, how to make it possible; null where there is nothing to do
 */
public record CheckResult(
        Status status, String text, @Nullable String fix) {
    /** How it bears on the run. */
    public enum Status implements Labelled {
        OK,
        /** The check could not be made. */
        UNKNOWN,
        WARNING,
        /** The run cannot work. */
        BLOCKER
    }

    static CheckResult ok(String text) {
        return new CheckResult(Status.OK, text, null);
    }

    static CheckResult unknown(String text, @Nullable String fix) {
        return new CheckResult(Status.UNKNOWN, text, fix);
    }

    static CheckResult warning(String text, String fix) {
        return new CheckResult(Status.WARNING, text, fix);
    }

    static CheckResult blocker(String text, String fix) {
        return new CheckResult(Status.BLOCKER, text, fix);
    }
}
