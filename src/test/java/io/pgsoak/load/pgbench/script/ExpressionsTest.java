package io.pgsoak.load.pgbench.script;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.pgsoak.testing.RealPgbench;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.stat.inference.ChiSquareTest;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Expressions, against the real pgbench. */
class ExpressionsTest {
    private static final String FAILS = "fails";
    private static final List<String> SIGNS =
            List.of("+", "-", "*", "/", "%", "&", "|", "#", "<<", ">>", "+", "-", "*");
    private static final List<String> COMPARISONS = List.of("=", "<>", "!=", "<", "<=", ">", ">=");

    @TempDir
    static Path directory;

    private static RealPgbench pgbench;

    @BeforeAll
    static void start() {
        pgbench = new RealPgbench(TestServer.shared().emptyDatabase(), directory);
    }

    private static Variables scope() {
        return new Variables(
                new HashMap<>(Map.of("default_seed", "5432", "n", "-7", "x", "2.5", "yes", "on")),
                new SplittableRandom(1));
    }

    private static String ours(String expression) {
        try {
            Object value = ExpressionParser.parse(expression, new HashSet<>()).evaluate(scope());
            return Values.isNull(value)
                    ? "null"
                    : (value instanceof Long ? "int " : value instanceof Double ? "double " : "boolean ")
                            + Values.text(value);
        } catch (ScriptException e) {
            return FAILS;
        }
    }

    /** An error ends pgbench's script, so it is started again after each. */
    private static void assertSame(List<String> expressions) throws Exception {
        for (int done = 0; done < expressions.size(); ) {
            List<String> batch = expressions.subList(done, expressions.size()).stream()
                    .takeWhile(expression -> !ours(expression).equals(FAILS))
                    .toList();
            batch = batch.isEmpty() ? List.of(expressions.get(done)) : batch;
            String output = pgbench.run(
                    batch.stream()
                            .map(expression -> "\\set v debug(" + expression + ")\n")
                            .collect(Collectors.joining()),
                    "-t1",
                    "-Ddefault_seed=5432",
                    "-Dn=-7",
                    "-Dx=2.5",
                    "-Dyes=on");
            List<String> theirs = RealPgbench.debugged(output);
            for (int i = 0; i < theirs.size(); i++) {
                assertThat(rounded(ours(batch.get(i)))).as(batch.get(i)).isEqualTo(rounded(theirs.get(i)));
            }
            done += theirs.size();
            // Its manual lets a number stand for a truth, and so does pgsoak. The program does not.
            if (theirs.size() < batch.size() && !output.contains("to boolean")) {
                assertThat(ours(batch.get(theirs.size())))
                        .as(batch.get(theirs.size()) + "\n" + output)
                        .isEqualTo(FAILS);
            }
            done += theirs.size() < batch.size() ? 1 : 0;
        }
    }

    /** The last digit of a logarithm depends on the library. */
    private static String rounded(String value) {
        return !value.startsWith("double ")
                ? value
                : String.format(
                        Locale.ROOT,
                        "double %.11e",
                        Double.parseDouble(
                                value.substring(7).replaceFirst("-?nan", "NaN").replace("inf", "Infinity")));
    }

    @Test
    void everyOperatorAndFunctionGivesWhatPgbenchGives() throws Exception {
        assertSame(Splitter.onPattern("[;\n]").trimResults().omitEmptyStrings().splitToList("""
                true or false; true AND false; not false; 1 is null; null IS NOT NULL; 1 isnull; 1 notnull; :yes is true; 1 is true
                5 = 4; 5 <> 4; 5 != 5; 5 < 4; 5 <= 4; 5 > 4; 5 >= 4; 1 | 2; 1 # 3; 1 & 3; ~ 1; 1 << 2; 8 >> 2; 5 + 4; 3 - 2.0; 5 * 4; 5 / 3; 3 % 2; - 2.0
                abs(-17); double(5432); exp(1.0); greatest(5, 4, 3, 2); least(5, 4, 3, 2.1); int(5.4 + 3.8); int(2.5); ln(2.718281828459045)
                hash(10, 5432); hash(10); hash_fnv1a(10, 5432); hash_fnv1a(-1); hash_murmur2(10, 5432); mod(54, 32); pi(); pow(2.0, 10); POWER(2.0, 10); sqrt(2.0)
                permute(0, 4); permute(3, 2, 1); permute(-5, 1000003, 7); permute(12345, 9223372036854775807, -1); permute(1, 1); permute(1, 0)
                null or true; false or null; case when 0 then 1 when :x then 2 else 3 end; case when null then 1 end; ~ 1 + 2 & 7; - 2 * - :n
                -9223372036854775808; 9223372036854775808; 9223372036854775807 + 1; -9223372036854775808 / -1; -9223372036854775808 % -1; 1 / 0; 1.0 / 0; sqrt(-1)
                1e3; .5; 5.; 1e999; int(1e30); 1 < 2 < 3; random(2, 1); random_gaussian(1, 9, 1.9); random_zipfian(1, 9, 1); random_exponential(1, 9, 0); :nobody; abs(); true + 1
                """));
    }

    @Test
    void aNumberIsATruthAsTheManualHasIt() {
        assertThat(Stream.of("5 or 0", "5 and 0", "not 0").map(ExpressionsTest::ours))
                .containsExactly("boolean true", "boolean false", "boolean true");
    }

    @Test
    void aDoubleGoesIntoSqlAsPgbenchWritesIt() throws Exception {
        List<String> doubles =
                List.of("3.0", "1e15", "123456789012345.6", "0.0001", "0.00001234", "-1.5e300", "1.0 / 3");
        String script =
                doubles.stream().map(value -> "\\set v debug(" + value + ")\n").collect(Collectors.joining());
        assertThat(doubles.stream().map(ExpressionsTest::ours))
                .containsExactlyElementsOf(RealPgbench.debugged(pgbench.run(script, "-t1")));
    }

    @Test
    void randomExpressionsGiveWhatPgbenchGives() throws Exception {
        SplittableRandom random = new SplittableRandom(Long.getLong("seed", 1));
        List<String> expressions = Stream.generate(() -> random.nextBoolean() ? number(random, 3) : truth(random, 3))
                .limit(Integer.getInteger("tries", 300))
                .toList();
        assertThat(expressions.stream().map(ExpressionsTest::ours).distinct().count())
                .isGreaterThan(50);
        assertSame(expressions);
    }

    /** Mostly without parentheses, so that precedence decides. */
    private static String number(SplittableRandom random, int depth) {
        Supplier<String> inner = () -> number(random, depth - 1);
        return switch (depth == 0 ? random.nextInt(3) : random.nextInt(12)) {
            case 0, 1 -> Integer.toString(random.nextInt(1, 40));
            case 2 -> pick(random, List.of(":n", ":x", "0.25", "0", "1e2", "null", "3"));
            case 3 -> pick(random, List.of("- ", "+ ", "~ ")) + inner.get();
            case 4 -> pick(random, List.of("", "abs", "int", "double", "hash", "hash_fnv1a")) + "(" + inner.get() + ")";
            case 5 ->
                pick(random, List.of("least", "greatest", "mod", "permute")) + "(" + inner.get() + ", " + inner.get()
                        + ")";
            case 6 ->
                "case when " + truth(random, depth - 1) + " then " + inner.get() + " else " + inner.get() + " end";
            default -> inner.get() + " " + pick(random, SIGNS) + " " + inner.get();
        };
    }

    private static String truth(SplittableRandom random, int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(6)) {
            case 0 -> pick(random, List.of("true", "false", ":yes", "null"));
            case 1 -> "not " + truth(random, depth - 1);
            case 2 -> truth(random, depth - 1) + pick(random, List.of(" and ", " or ")) + truth(random, depth - 1);
            case 3 ->
                truth(random, depth - 1) + pick(random, List.of(" is null", " is not true", " is false", " notnull"));
            default -> number(random, depth - 1) + " " + pick(random, COMPARISONS) + " " + number(random, depth - 1);
        };
    }

    private static String pick(SplittableRandom random, List<String> words) {
        return words.get(random.nextInt(words.size()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            random(1, 12)                     | random(1, 11)
            random_exponential(1, 12, 3.0)    | random_exponential(1, 12, 3.3)
            random_gaussian(1, 12, 2.5)       | random_gaussian(1, 12, 2.7)
            random_zipfian(1, 12, 1.5)        | random_zipfian(1, 12, 1.6)
            least(12, random_zipfian(1, 10000000000, 1.001)) | least(12, random_zipfian(1, 100000, 1.001))
            """)
    void aDistributionIsPgbenchsAndOneThatIsALittleOffIsNot(String expression, String off) throws Exception {
        int tpccRandom = 30_000;
        long[] theirs = new long[12];
        RealPgbench.debugged(pgbench.run("\\set v debug(" + expression + ")", "-t" + tpccRandom))
                .forEach(value -> theirs[Integer.parseInt(value.substring(4)) - 1]++);
        ToDoubleFunction<String> likelihood = text -> {
            Expression ours = ExpressionParser.parse(text, new HashSet<>());
            Variables scope = scope();
            long[] counts = new long[theirs.length];
            IntStream.range(0, tpccRandom).forEach(draw -> counts[(int) Values.whole(ours.evaluate(scope)) - 1]++);
            return new ChiSquareTest().chiSquareTestDataSetsComparison(theirs, counts);
        };
        assertThat(likelihood.applyAsDouble(expression)).isGreaterThan(1e-4);
        assertThat(likelihood.applyAsDouble(off)).isLessThan(1e-4);
    }

    @Test
    void sizeAndNestingAreLimited() {
        assertThat(ours("1" + "+1".repeat(ExpressionParser.MAX_TOKENS / 2 - 1))).isEqualTo("int 1000");
        assertThat(Stream.of(
                                "1" + "+1".repeat(1_000_000),
                                "(".repeat(ExpressionParser.DEEPEST) + "1" + ")".repeat(ExpressionParser.DEEPEST),
                                "- ".repeat(1500) + "1")
                        .map(ExpressionsTest::ours))
                .containsOnly(FAILS);
    }
}
