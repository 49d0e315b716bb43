package io.pgsoak.report.compare;

import io.pgsoak.model.Labelled;

/** How the sides of a comparison were measured, and so where its intervals come from. */
public enum ComparisonMethod implements Labelled {
    SEPARATE_RUNS("Whole runs were compared, each side by itself."),
    PAIRED_RUNS("Whole runs were compared in pairs: each is set against the base's run of the same round."),
    PAIRED_SLICES(
            "Short slices were compared in pairs, on new servers for each round, so the intervals cover how two like servers differ."
                    + " Slices measure the work of the transactions, and say nothing of whether vacuum and checkpoints keep up.");

    private final String sentences;

    ComparisonMethod(String sentences) {
        this.sentences = sentences;
    }

    /** With what no interval covers. */
    String describe() {
        return sentences
                + " Two builds can differ by up to 5% through the layout of their code alone, which no interval shows.";
    }
}
