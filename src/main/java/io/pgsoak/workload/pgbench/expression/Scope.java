package io.pgsoak.workload.pgbench.expression;

import io.pgsoak.model.Words;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A client's variables, and its source of chance. A variable that came from outside is text until it is computed with. */
public record Scope(Map<String, Object> variables, SplittableRandom random) {
    /** Letters, digits and underscores, and whatever is not ASCII. */
    public static final Pattern NAME = Pattern.compile("[A-Za-z_\\P{ASCII}][\\w\\P{ASCII}]*+");

    public Object value(String name) {
        Object value = variables.get(name);
        if (value == null) {
            throw new Mistake("the variable " + name + " is not defined");
        }
        return value instanceof String text
                ? Values.parse(text)
                        .orElseThrow(() -> new Mistake(
                                "the variable " + name + " is " + Words.quote(text) + ", which is no number"))
                : value;
    }

    /** As it goes into SQL; null if it is not defined. */
    public @Nullable String text(String name) {
        Object value = variables.get(name);
        return value == null ? null : Values.text(value);
    }
}
