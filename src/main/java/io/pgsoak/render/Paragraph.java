package io.pgsoak.render;

import com.google.common.base.Splitter;
import io.pgsoak.model.Words;

/** Prose for the terminal. */
public final class Paragraph {
    private static final int WIDTH = 110;

    private Paragraph() {}

    /** Wraps sentences, with each line after the first indented as far as the lead. */
    public static String of(String lead, String sentences) {
        StringBuilder text = new StringBuilder();
        StringBuilder line = new StringBuilder(lead);
        for (String word : Splitter.on(' ').split(Words.oneLine(sentences))) {
            if (line.length() > lead.length() && line.length() + word.length() > WIDTH) {
                text.append(line.toString().stripTrailing()).append('\n');
                line = new StringBuilder(" ".repeat(lead.length()));
            }
            line.append(word).append(' ');
        }
        return text.append(line.toString().stripTrailing()).append('\n').toString();
    }
}
