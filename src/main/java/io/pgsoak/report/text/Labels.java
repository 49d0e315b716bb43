package io.pgsoak.report.text;

import com.google.common.base.Strings;
import io.pgsoak.model.Format;
import org.apache.commons.text.WordUtils;

/** Text for the terminal in two columns: a short label, and beside it a paragraph. */
public final class Labels {
    private static final int WIDTH = 80;
    private static final int LABEL_WIDTH = 14;

    private Labels() {}

    public static String line(String label, String value) {
        int width = Math.max(LABEL_WIDTH, label.length());
        return Strings.padEnd(label, width, ' ')
                + WordUtils.wrap(Format.oneLine(value), WIDTH - width, "\n" + " ".repeat(width), false)
                + "\n";
    }
}
