package io.pgsoak.experiment.drill;

import io.pgsoak.model.Format;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One drill with one load and one seed.
 *
 * @param expected null for a control
 * @param dataDir where its history is
 * @param score null if it could not be run
 * @param error why it could not
 */
public record DrillResult(
        String drill,
        String load,
        long seed,
        @Nullable Expectation expected,
        String dataDir,
        @Nullable Score score,
        @Nullable String error) {
    boolean passed() {
        return score != null && score.passed();
    }

    String title() {
        return drill + " (" + load + ", seed " + seed + ")";
    }

    /** The score in a sentence or two. */
    public String describe() {
        if (score == null) {
            return "Not run. " + error;
        }
        List<String> facts = new ArrayList<>(score.failures());
        if (score.namedAfterSeconds() != null) {
            facts.add("named after " + score.namedAfterSeconds() + " s of the " + score.allowedSeconds()
                    + " s allowed, in " + Format.count(score.findings(), "finding"));
        }
        if (score.resolvedAfterSeconds() != null) {
            facts.add("resolved " + score.resolvedAfterSeconds() + " s after the lift");
        }
        if (expected == null && score.passed()) {
            facts.add("no problem");
        }
        if (expected == null || score.notices() > 0) {
            facts.add(Format.count(score.notices(), expected == null ? "notice" : "unrelated notice"));
        }
        return (score.passed() ? "Passed: " : "Failed: ") + String.join("; ", facts) + ".";
    }
}
