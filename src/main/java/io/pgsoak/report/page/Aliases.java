package io.pgsoak.report.page;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.pgsoak.model.Labelled;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The names found so far, each with what stands for it, such as {@code table_3}. While a text is being worked on, a name is
 * replaced by one character of a private-use plane, which no later rule takes for a name again.
 */
final class Aliases {
    static final String HIDDEN = "(hidden)";

    private static final int FIRST_MARK = 0xF0000;
    private static final Pattern MARK = Pattern.compile("[\\x{F0000}-\\x{10FFFF}]");

    /** What a name is of. */
    enum Kind implements Labelled {
        DATABASE,
        SCHEMA,
        TABLE,
        INDEX,
        ROLE,
        APPLICATION,
        SLOT,
        HOST,
        SCRIPT,
        LABEL,
        NOTE,
        STATEMENT,
        MESSAGE,
        VALUE,
        NAME
    }

    private final Map<String, String> marks = new LinkedHashMap<>();
    private final List<String> aliases = new ArrayList<>();
    private final Multiset<Kind> counts = EnumMultiset.create(Kind.class);

    /** A text as it may be worked on. */
    static String withoutMarks(String text) {
        return MARK.matcher(text).replaceAll("?");
    }

    static boolean hasMarks(String text) {
        return MARK.matcher(text).find();
    }

    /** The mark of a name, which keeps the kind that it was first found as. */
    String mark(Kind kind, String name) {
        if (name.isEmpty() || MARK.matcher(name).matches()) {
            return name;
        }
        return marks.computeIfAbsent(name, unused -> {
            aliases.add(kind.label() + "_" + (counts.add(kind, 1) + 1));
            return Character.toString(FIRST_MARK + aliases.size() - 1);
        });
    }

    /** Has another spelling stand for the same. */
    void equate(String spelling, String marked) {
        marks.putIfAbsent(spelling, marked);
    }

    Map<String, String> marks() {
        return Collections.unmodifiableMap(marks);
    }

    /** Puts the aliases in place of the marks. */
    String spell(String marked) {
        return MARK.matcher(marked).replaceAll(mark -> aliases.get(mark.group().codePointAt(0) - FIRST_MARK));
    }
}
