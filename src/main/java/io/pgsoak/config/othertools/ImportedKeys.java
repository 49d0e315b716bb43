package io.pgsoak.config.othertools;

import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Texts;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The keys of another tool's file. It knows which have been asked for, and so which have no effect. */
final class ImportedKeys {
    static final int MAX = 1000;

    private static final long MAX_SIZE = Integer.MAX_VALUE;
    private static final Pattern NUMBER = Pattern.compile("[+-]?([0-9]{1,12}(\\.[0-9]{0,18})?|\\.[0-9]{1,18})");
    private static final Pattern NAME = Pattern.compile("[A-Za-z][\\w./@\\[\\]-]{0,99}");

    private final Map<String, String> values;
    private final Set<String> unused;

    ImportedKeys(Map<String, String> values) {
        if (values.size() > MAX) {
            throw tooMany();
        }
        this.values = values;
        unused = new LinkedHashSet<>(values.keySet());
    }

    static SoakException tooMany() {
        return SoakException.badInput("It has more than " + MAX + " keys.", "Is it a configuration file?");
    }

    /** Whether it is there, which does not count as a use. */
    boolean has(String key) {
        return values.containsKey(key);
    }

    /** Whether an element of XML is there, or anything in it. */
    boolean hasWithin(String element) {
        return values.keySet().stream().anyMatch(key -> (key + "/").startsWith(element + "/"));
    }

    /** Just as it was written. An empty value is none. */
    Optional<String> exact(String key) {
        unused.remove(key);
        if (Texts.isGarbled(values.getOrDefault(key, ""))) {
            throw SoakException.badInput("The value of " + key + " is not text in UTF-8.", "Save the file in UTF-8.");
        }
        return Optional.ofNullable(values.get(key)).filter(value -> !value.isEmpty());
    }

    Optional<String> text(String key) {
        return exact(key).map(String::strip);
    }

    Optional<Long> whole(String key, long least) {
        return text(key).map(text -> {
            if (!text.matches("[+-]?[0-9]{1,10}") || Long.parseLong(text) < least || Long.parseLong(text) > MAX_SIZE) {
                throw wrong(key, "a whole number from " + least + " to " + MAX_SIZE + ", alone on its line");
            }
            return Long.valueOf(text);
        });
    }

    Optional<BigDecimal> number(String key) {
        return text(key).map(text -> number(key, text));
    }

    /** Reads one of the numbers in a key's value. */
    BigDecimal number(String key, String text) {
        if (!NUMBER.matcher(text).matches() || new BigDecimal(text).signum() < 0) {
            throw wrong(key, "a number that is not negative, with a point for decimals and no separators");
        }
        return new BigDecimal(text);
    }

    /** The tools take any other word for false, which is seldom what was meant. */
    boolean isTrue(String key) {
        String word = text(key).orElse("false");
        if (!word.equalsIgnoreCase("true") && !word.equalsIgnoreCase("false")) {
            throw wrong(key, "true or false");
        }
        return word.equalsIgnoreCase("true");
    }

    /** Says where a setting comes from that the tool has a default for. */
    String source(String key) {
        return has(key) ? key : "as there without " + key;
    }

    /** Notes a part of a value that has no effect. */
    void leaveUnused(String name) {
        unused.add(name);
    }

    /** What looks like no key may be a stray part of a secret. */
    List<String> unused() {
        return unused.stream()
                .map(key -> NAME.matcher(key).matches() ? key : "a line that is no setting")
                .distinct()
                .toList();
    }

    /** Not for a key that holds a secret. */
    SoakException wrong(String key, String expected) {
        return SoakException.badInput(
                has(key)
                        ? key + " cannot be " + Format.quote(Secrets.mask(values.getOrDefault(key, ""))) + "."
                        : "It has no " + key + ".",
                "It must be " + expected + ".");
    }
}
