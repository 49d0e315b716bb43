package io.pgsoak.model;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelt word was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** The candidate that is fewest edits away, ignoring case; the first of several. */
    public static String nearest(String word, Collection<String> candidates) {
        return Collections.min(candidates, Comparator.comparingInt(candidate -> distance(word, candidate)));
    }

    public static int distance(String a, String b) {
        return LevenshteinDistance.getDefaultInstance().apply(normal(a), normal(b));
    }

    private static String normal(String word) {
        return word.substring(0, Math.min(word.length(), 100))
                .toLowerCase(Locale.ROOT)
                .replaceAll("[-_]", "");
    }
}
