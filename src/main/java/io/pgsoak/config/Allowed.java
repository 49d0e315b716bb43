package io.pgsoak.config;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * What a setting accepts, on a component of a record that {@link ConfigGroup#bind} fills. Text, flags, enums and
 * connection strings need none. A {@code @Nullable} component may be left empty.
 */
@Retention(RetentionPolicy.RUNTIME)
public @interface Allowed {
    /** Written as a user would write the value. */
    String min() default "0";

    /** Likewise. Its unit makes a {@code long} a size, as in {@code 1GB}, and a {@code double} a share, as in {@code 50%}. */
    String max() default "";

    /** A word that it also takes: {@code forever} is null, {@code unlimited} the largest size, and any other word a duration of zero. */
    String or() default "";

    boolean wholeSeconds() default false;

    int minItems() default 0;

    /** Of a list. A single value is a list of one, and an empty value a list of none. */
    int maxItems() default 0;

    /** Whether {@code 2.0} stays that text, and does not become {@code 2}: pgbench's variables have two kinds of number. */
    boolean keepsPoint() default false;
}
