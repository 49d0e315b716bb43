package io.pgsoak.doctor;

import io.pgsoak.model.Labelled;
import org.jspecify.annotations.Nullable;

/**
 * What a check found.
 *
 * @param fix for a check that could not be made, how to make it possible; null where there is nothing to do
 */
public record Opinion(Status status, String text, @Nullable String fix) {
    /** How it bears on the run. */
    public enum Status implements Labelled {
        OK,
        /** The check could not be made. */
        UNKNOWN,
        WARNING,
        /** The run cannot work. */
        BLOCKER
    }

    public static Opinion ok(String text) {
        return new Opinion(Status.OK, text, null);
    }

    public static Opinion unknown(String text, @Nullable String fix) {
        return new Opinion(Status.UNKNOWN, text, fix);
    }

    public static Opinion warning(String text, String fix) {
        return new Opinion(Status.WARNING, text, fix);
    }

    public static Opinion blocker(String text, String fix) {
        return new Opinion(Status.BLOCKER, text, fix);
    }
}
