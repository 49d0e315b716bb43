package io.pgsoak.diagnosis.verdict;

import io.pgsoak.model.Labelled;

/**
 * One thing that must hold for a load to be sustainable.
 *
 * @param evidence what was seen; for one that is unknown, also what would show it
 */
public record Check(String name, Status status, String evidence) {
    /** How it stands. What was not seen is never {@code ok}. */
    public enum Status implements Labelled {
        OK,
        FAILING,
        UNKNOWN
    }
}
