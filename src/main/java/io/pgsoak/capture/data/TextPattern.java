package io.pgsoak.capture.data;

import com.google.common.base.Ascii;
import com.google.common.math.LongMath;
import io.pgsoak.postgres.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;

/** Makes text for a simple regular expression: classes and characters with their counts, and the first of any alternatives. */
final class TextPattern {
    private static final Pattern ATOM =
            Pattern.compile("(\\[\\^?]?(?:\\[:\\w+:]|\\\\.|[^]])*+]|\\\\.|[^()^$])(?:\\{(\\d{1,3})(,\\d*)?}|([*+?]))?");
    private static final String CHARACTERS = "abcdefghij0123456789ABCDEFGHIJklmnopqrstuvwxyzKLMNOPQRSTUVWXYZ_-.+ ";
    private static final int OPEN_COUNT = 8;

    private TextPattern() {}

    static String ofLike(String like) {
        return "^" + like.replaceAll("[^\\w%]", "\\\\$0").replace("_", ".").replace("%", ".*") + "$";
    }

    /** An expression that differs for each id, and has about some length, as far as the pattern allows. */
    static String text(String pattern, String id, int length) {
        List<String> parts = new ArrayList<>();
        int shortest = write(pattern, id, 0, new ArrayList<>());
        write(pattern, id, Math.max(0, length - shortest), parts);
        return parts.isEmpty() ? "''" : String.join(" || ", parts).replace("' || '", "");
    }

    /** Takes how much longer the first open run is to be, and returns the length of all. */
    private static int write(String pattern, String id, int more, List<String> parts) {
        int length = 0;
        int spare = more;
        String first =
                pattern.replace("(?:", "(").replaceAll("\\|[^()]*+", "").replaceAll("\\)(?:[*+?]|\\{[\\d,]+})", ")");
        String open = (first.startsWith("^") ? "" : ".+") + first + (first.endsWith("$") ? "" : ".+");
        int digits = 0;
        for (MatchResult atom : ATOM.matcher(open).results().toList()) {
            String choices = choices(atom.group(1));
            int least = atom.group(2) == null ? 1 : Integer.parseInt(atom.group(2));
            int most = atom.group(3) == null
                    ? least
                    : atom.group(3).length() == 1
                            ? least + OPEN_COUNT
                            : Integer.parseInt(atom.group(3).substring(1));
            int count = atom.group(4) == null
                    ? Math.max(least, Math.min(most, OPEN_COUNT))
                    : atom.group(4).equals("?") ? 0 : choices.length() > 1 ? OPEN_COUNT : 1;
            if (atom.group(4) != null && count == OPEN_COUNT) {
                count += spare;
                spare = 0;
            }
            length += count;
            if (choices.length() > 1 && count > 0) {
                // A long run holds all of the id by itself, and short ones share its digits.
                String rest = count >= OPEN_COUNT || digits == 0 || digits > 9
                        ? id
                        : "(" + id + ") / " + LongMath.pow(10, digits);
                parts.add("translate(right(repeat('0', " + count + ") || (" + rest + ")::text, " + count
                        + "), '0123456789', " + Sql.literal(choices.repeat(5).substring(0, 10)) + ")");
                digits += count;
            } else if (count > 0) {
                parts.add(Sql.literal(choices.repeat(count)));
            }
        }
        return length;
    }

    private static String choices(String atom) {
        if (!atom.matches("(?s)\\[.*|\\\\[dwsDWS]|\\.")) {
            return atom.substring(atom.length() - 1);
        }
        try {
            Pattern any = Pattern.compile(Pattern.compile("\\[:(\\w)(\\w+):]")
                    .matcher(atom)
                    .replaceAll(named -> "\\\\p{" + Ascii.toUpperCase(named.group(1)) + named.group(2) + "}"));
            return any.matcher(CHARACTERS).results().map(MatchResult::group).collect(Collectors.joining());
        } catch (PatternSyntaxException e) {
            return "a";
        }
    }
}
