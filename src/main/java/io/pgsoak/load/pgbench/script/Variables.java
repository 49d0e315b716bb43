package io.pgsoak.load.pgbench.script;

import io.pgsoak.model.Format;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A client's variables, and its source of chance. A variable that came from outside is text until it is computed with. */
public final class Variables {
    /** Letters, digits and underscores, and whatever is not ASCII. */
    public static final Pattern NAME = Pattern.compile("[A-Za-z_\\P{ASCII}][\\w\\P{ASCII}]*+");

    private final Map<String, Object> variables;

    /** The variables that have been set since the last {@link #keep}, and what they held before. */
    private final List<String> changed = new ArrayList<>();

    private final List<@Nullable Object> former = new ArrayList<>();

    private SplittableRandom random;

    public Variables(Map<String, Object> variables, SplittableRandom random) {
        this.variables = new HashMap<>(variables);
        this.random = random;
    }

    /** Begins an attempt, and takes back what one that failed has set. */
    public void begin(SplittableRandom chance) {
        random = chance;
        for (int i = changed.size() - 1; i >= 0; i--) {
            Object value = former.get(i);
            variables.compute(changed.get(i), (name, failed) -> value);
        }
        keep();
    }

    /** Ends an attempt that has succeeded. */
    public void keep() {
        changed.clear();
        former.clear();
    }

    public void set(String name, Object value) {
        changed.add(name);
        former.add(variables.put(name, value));
    }

    SplittableRandom random() {
        return random;
    }

    Object value(String name) {
        Object value = variables.get(name);
        if (value == null) {
            throw new ScriptException("the variable " + Format.quote(name) + " is not defined");
        }
        return value instanceof String text
                ? Values.parse(text)
                        .orElseThrow(() -> new ScriptException("the variable " + Format.quote(name) + " is "
                                + Format.quote(text) + ", which is no number"))
                : value;
    }

    /** As it goes into SQL; null if it is not defined. */
    @Nullable
    String text(String name) {
        Object value = variables.get(name);
        return value == null ? null : Values.text(value);
    }
}
