package io.pgsoak.render.text;

import io.pgsoak.model.Words;
import org.apache.commons.text.WordUtils;

/** Text for the terminal in two columns: a short label, and beside it a paragraph. */
final class Labels {
    private static final int WIDTH = 80;
    private static final int LABEL_WIDTH = 14;

    private Labels() {}

    static String line(String label, String value) {
        return label + " ".repeat(LABEL_WIDTH - label.length())
                + WordUtils.wrap(Words.oneLine(value), WIDTH - LABEL_WIDTH, "\n" + " ".repeat(LABEL_WIDTH), false)
                + "\n";
    }
}
