package io.pgsoak.load.pgbench.script;

import static io.pgsoak.load.pgbench.script.Values.real;
import static io.pgsoak.load.pgbench.script.Values.whole;

import com.google.common.collect.ImmutableMap;
import io.pgsoak.model.Format;
import io.pgsoak.model.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;

/** The functions, by name. With a NULL among its arguments each gives NULL. */
final class Functions {
    private static final int MAX_ARGUMENTS = 16;

    /** The last argument of one that is {@code seeded} may be left out, and is then {@code :default_seed}. */
    private record Definition(
            int fewest, int most, boolean seeded, BiFunction<Object[], SplittableRandom, Object> body) {}

    private static final Map<String, Definition> BY_NAME = ImmutableMap.<String, Definition>builder()
            .put(
                    "abs",
                    fixed(
                            1,
                            (x, random) -> x[0] instanceof Long whole
                                    ? (Object) (whole < 0 ? -whole : whole)
                                    : (Object) Math.abs(real(x[0]))))
            .put("debug", fixed(1, (x, random) -> x[0]))
            .put("double", ofReal(x -> x))
            .put("exp", ofReal(Math::exp))
            .put("greatest", extreme(Math::max, (a, b) -> a > b ? a : b))
            .put("hash", seeded(2, x -> HashFunctions.murmur2(whole(x[0]), whole(x[1]))))
            .put("hash_fnv1a", seeded(2, x -> HashFunctions.fnv1a(whole(x[0]), whole(x[1]))))
            .put("hash_murmur2", seeded(2, x -> HashFunctions.murmur2(whole(x[0]), whole(x[1]))))
            .put("int", fixed(1, (x, random) -> whole(x[0])))
            .put("least", extreme(Math::min, (a, b) -> a < b ? a : b))
            .put("ln", ofReal(Math::log))
            .put("permute", seeded(3, x -> HashFunctions.permute(whole(x[0]), whole(x[1]), whole(x[2]))))
            .put("pi", fixed(0, (x, random) -> Math.PI))
            .put("pow", fixed(2, (x, random) -> power(real(x[0]), real(x[1]))))
            .put("power", fixed(2, (x, random) -> power(real(x[0]), real(x[1]))))
            .put("random", fixed(2, (x, random) -> range(x, random).uniform()))
            .put("random_exponential", fixed(3, (x, random) -> range(x, random).exponential(real(x[2]))))
            .put("random_gaussian", fixed(3, (x, random) -> range(x, random).gaussian(real(x[2]))))
            .put("random_zipfian", fixed(3, (x, random) -> range(x, random).zipfian(real(x[2]))))
            .put("sqrt", ofReal(Math::sqrt))
            .buildOrThrow();

    private Functions() {}

    static Expression call(String name, List<Expression> given) {
        if (name.equals("mod") && given.size() == 2) {
            return Operators.of("%", given.get(0), given.get(1));
        }
        Definition definition = BY_NAME.get(name);
        if (definition == null && !name.equals("mod")) {
            throw new ScriptException("there is no function " + Format.quote(name) + "; did you mean "
                    + Spelling.nearest(name, List.copyOf(BY_NAME.keySet())));
        }
        if (definition == null || given.size() < definition.fewest || given.size() > definition.most) {
            throw new ScriptException(name + " does not take " + Format.count(given.size(), "argument"));
        }
        List<Expression> arguments = new ArrayList<>(given);
        if (definition.seeded && given.size() < definition.most) {
            arguments.add(scope -> scope.value("default_seed"));
        }
        return scope -> {
            Object[] values = new Object[arguments.size()];
            boolean anyNull = false;
            for (int i = 0; i < values.length; i++) {
                values[i] = arguments.get(i).evaluate(scope);
                anyNull |= Values.isNull(values[i]);
            }
            return anyNull ? Values.NULL : definition.body.apply(values, scope.random());
        };
    }

    private static Definition fixed(int arguments, BiFunction<Object[], SplittableRandom, Object> body) {
        return new Definition(arguments, arguments, false, body);
    }

    private static Definition seeded(int arguments, Function<Object[], Object> body) {
        return new Definition(arguments - 1, arguments, true, (x, random) -> body.apply(x));
    }

    private static Definition ofReal(DoubleUnaryOperator function) {
        return fixed(1, (x, random) -> function.applyAsDouble(real(x[0])));
    }

    private static Definition extreme(LongBinaryOperator ofWhole, DoubleBinaryOperator ofReal) {
        return new Definition(
                1,
                MAX_ARGUMENTS,
                false,
                (x, random) -> Stream.of(x).anyMatch(Double.class::isInstance)
                        ? (Object) Stream.of(x)
                                .mapToDouble(Values::real)
                                .reduce(ofReal)
                                .orElseThrow()
                        : (Object) Stream.of(x)
                                .mapToLong(Values::whole)
                                .reduce(ofWhole)
                                .orElseThrow());
    }

    /** In C, unlike Java, 1 to any power is 1. */
    private static double power(double base, double exponent) {
        return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1 : Math.pow(base, exponent);
    }

    private static RandomDistributions range(Object[] bounds, SplittableRandom random) {
        return RandomDistributions.between(whole(bounds[0]), whole(bounds[1]), random);
    }
}
