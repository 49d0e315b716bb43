package io.pgsoak.report.page;

import io.pgsoak.model.Format;
import java.util.regex.Pattern;
import org.apache.commons.text.WordUtils;

/** Markdown that reads well unrendered too, and in which others' text stays text. */
final class MarkdownSyntax {
    private static final int WIDTH = 76;

    /** What could open markup, a link or a mention. An underscore within a word cannot. */
    private static final Pattern MARKUP =
            Pattern.compile("[\\\\`*\\[\\]<>&|~$@]|(?<![\\p{L}\\d])_|_(?![\\p{L}\\d])|:(?=//)|(?<=www)\\.|#(?=\\d)");

    private MarkdownSyntax() {}

    /** On one line, with all markup escaped. */
    static String plain(String foreign) {
        return MARKUP.matcher(Format.oneLine(foreign)).replaceAll("\\\\$0");
    }

    /** A line must not begin with a word that would make it a list or a heading. */
    static String wrap(String markdown, String indent) {
        return WordUtils.wrap(markdown, WIDTH - indent.length(), "\n" + indent, false, " (?=\\p{L})");
    }

    /** A block of code, within a fence that its content cannot close. */
    static String fenced(String content) {
        String fence = "```";
        while (content.contains(fence)) {
            fence += "`";
        }
        return fence + "\n" + content.stripTrailing() + "\n" + fence;
    }
}
