package io.pgsoak.load.age;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;

/**
 * How a column's value changes in the copy of a row, as SQL in which {@code pgsoak_copy} is the number of the copy, from 1. It follows from
 * the value and that number alone, so that a foreign key can do as its parent's key does.
 */
@FunctionalInterface
interface NewValue {
    Set<String> NUMBERS = Set.of("int2", "int4", "int8", "numeric");
    Set<String> TEXTS = Set.of("text", "varchar", "bpchar", "citext");

    String of(String value);

    /** The values that a sequence would have given next. */
    static NewValue following(long span) {
        return value -> "(" + value + " + pgsoak_copy * " + span + ")";
    }

    /** For a counter that is not known: below all values so far, where the load will not come upon them. */
    static NewValue below(BigDecimal lowest, BigDecimal least, BigDecimal most, long copies) {
        BigDecimal span = most.subtract(least).add(BigDecimal.ONE);
        return value -> "(" + value + " + (" + lowest.subtract(least).toPlainString() + ") - (" + (copies + 1)
                + " - pgsoak_copy) * " + span.toPlainString() + ")";
    }

    /** Anywhere in the range that the load draws from, so that keys run out as they would. */
    static NewValue within(BigDecimal least, BigDecimal most) {
        String span = most.subtract(least).add(BigDecimal.ONE).toPlainString();
        return value -> "CAST(" + least.toPlainString() + " + mod(CAST(hashtextextended(" + value
                + "::text, pgsoak_copy) & 9223372036854775807 AS numeric), " + span + ") AS "
                + (most.scale() > 0
                                || most.abs().max(least.abs()).toBigInteger().bitLength() >= Long.SIZE
                        ? "numeric)"
                        : "bigint)");
    }

    /** Another of the same length; empty for a type that has no such rule. */
    static Optional<NewValue> scattered(String type) {
        if (type.equals("uuid")) {
            return Optional.of(value -> hash(value) + "::uuid");
        }
        if (type.equals("bytea")) {
            return Optional.of(value -> "overlay(" + value + " PLACING substr(decode(" + hash(value)
                    + ", 'hex'), 1, length(" + value + ")) FROM 1)");
        }
        // An e-mail address stays one.
        return TEXTS.contains(type)
                ? Optional.of(value -> "overlay(" + value + "::text PLACING left(" + hash(value)
                        + ", least(16, length(split_part(" + value + "::text, '@', 1)))) FROM 1)")
                : Optional.empty();
    }

    private static String hash(String value) {
        return "encode(substr(sha256(int8send(pgsoak_copy) || textsend(" + value + "::text)), 1, 16), 'hex')";
    }
}
