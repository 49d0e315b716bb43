package io.pgsoak.render;

import io.pgsoak.model.Words;
import org.apache.commons.text.WordUtils;

/** Prose for the terminal. */
public final class Paragraph {
    private static final int WIDTH = 110;

    private Paragraph() {}

    /** Wraps sentences, with each line after the first indented as far as the lead. */
    public static String of(String lead, String sentences) {
        return lead
                + WordUtils.wrap(
                        Words.oneLine(sentences), WIDTH - lead.length(), "\n" + " ".repeat(lead.length()), false)
                + "\n";
    }
}
