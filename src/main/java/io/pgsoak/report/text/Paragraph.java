package io.pgsoak.report.text;

import io.pgsoak.model.Format;
import org.apache.commons.text.WordUtils;

/** Prose for the terminal. */
public final class Paragraph {
    private static final int WIDTH = 110;

    private Paragraph() {}

    /** Wraps sentences, with each line after the first indented as far as the lead. */
    public static String of(String lead, String sentences) {
        return lead
                + WordUtils.wrap(
                        Format.oneLine(sentences), WIDTH - lead.length(), "\n" + " ".repeat(lead.length()), false)
                + "\n";
    }
}
