package io.pgsoak.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;

/** Damages a valid input in a few places. Its strings have one character for each byte. */
final class Mutator {
    /** Long enough for quadratic work to take many seconds. */
    private static final int MAX_LENGTH = 200_000;

    private static final List<String> NUMBERS = Splitter.on(' ')
            .splitToList(
                    "0 -0 -1 1 2 59 60 99 0.0 0.001 0.5 1.5 1,5 1,234 1.234 007 0x1F 0o7 1_000 65536 86400 300000000"
                            + " 2147483647 2147483648 4294967296 99999999999 9223372036854775807 9223372036854775808"
                            + " -9223372036854775808 1e9 1e18 1e99 1e-99 1e308 1e999 1e-999 .inf -.inf .nan NaN Infinity"
                            + " 0.000000001 999999999999999 123456789012345678901234567890");
    private static final List<String> SIGNS = Splitter.on('~')
            .splitToList(
                    " ~\t~\n~\r~\r\n~\0~\177~\33[0m~\u0085~\u00a0~\u2028~\ufeff~\uffff~\u0130~\u0663~\ufdfa~\ud83d\ude00"
                            + "~'~\"~\\~\\\n~(~)~[~]~{~}~[]~{}~<~>~,~;~:~: ~::~=~.~..~-~- ~--~/~/*~*/~*~&~&a ~#~%~%00~%zz~@~?~|~+~$~$$"
                            + "~${~${A}~${A:-~://~null~true~!!binary ~!!float ~!!int ~!!set ~---\n~A~e~_");

    private final List<byte[]> seeds;
    private final SplittableRandom random;

    Mutator(List<byte[]> seeds, SplittableRandom random) {
        this.seeds = seeds;
        this.random = random;
    }

    byte[] next() {
        String text = seed();
        do {
            text = mutate(text);
            text = text.substring(0, Math.min(text.length(), MAX_LENGTH));
        } while (random.nextBoolean());
        return text.getBytes(ISO_8859_1);
    }

    private String mutate(String text) {
        int at = random.nextInt(text.length() + 1);
        int end = Math.min(text.length(), at + random.nextInt(1, 12));
        return switch (random.nextInt(12)) {
            case 0 -> splice(text, at, Math.min(at + 1, end), Character.toString(random.nextInt(256)));
            case 1 -> splice(text, at, end, "");
            case 2 -> text.substring(0, at);
            case 3 -> splice(text, at, at, oneOf(SIGNS));
            case 4 -> splice(text, at, at, aggregate(c -> c != '\n') + "\n");
            case 5 -> replaceRun(text, at, c -> c != '\n', random.nextBoolean() ? "" : aggregate(c -> c != '\n'));
            case 6 -> replaceRun(text, at, Character::isLetterOrDigit, aggregate(Character::isLetterOrDigit));
            case 7 -> replaceRun(text, at, Character::isLetterOrDigit, oneOf(random.nextBoolean() ? SIGNS : NUMBERS));
            case 8 -> splice(text, at, at, many(random.nextBoolean() ? oneOf(SIGNS) : text.substring(at, end)));
            default -> replaceRun(text, at, c -> c == '.' || (c >= '0' && c <= '9'), oneOf(NUMBERS));
        };
    }

    /** Now and then as many as fit. The other lengths are spread evenly over their orders of magnitude. */
    private String many(String piece) {
        int length = random.nextInt(16) == 0 ? MAX_LENGTH * 9 / 10 : (int) Math.pow(10_000, random.nextDouble());
        return piece.repeat(length / Math.max(1, piece.length()) + 1);
    }

    private String aggregate(IntPredicate within) {
        String other = seed();
        int[] run = run(other, random.nextInt(other.length() + 1), within);
        return other.substring(run[0], run[1]);
    }

    private static String replaceRun(String text, int near, IntPredicate within, String replacement) {
        int[] run = run(text, near, within);
        return splice(text, run[0], run[1], replacement);
    }

    /** The start and the end of the first run of such characters that reaches a place or lies after it. */
    private static int[] run(String text, int near, IntPredicate within) {
        int to = near;
        while (to < text.length() && !within.test(text.charAt(to))) {
            to++;
        }
        int from = to;
        while (from > 0 && within.test(text.charAt(from - 1))) {
            from--;
        }
        while (to < text.length() && within.test(text.charAt(to))) {
            to++;
        }
        return new int[] {from, to};
    }

    private static String splice(String text, int from, int to, String replacement) {
        return text.substring(0, from) + replacement + text.substring(to);
    }

    private String seed() {
        return new String(seeds.get(random.nextInt(seeds.size())), ISO_8859_1);
    }

    private String oneOf(List<String> words) {
        return new String(words.get(random.nextInt(words.size())).getBytes(UTF_8), ISO_8859_1);
    }
}
