package io.pgsoak.sample.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the kernel's files. One that is missing or closed to us reads as empty, since processes come and go. */
final class Proc {
    /** The unit of the times in {@code /proc}, on every architecture that Java runs on. */
    static final double TICKS_A_SECOND = 100;

    private static final Splitter WORDS = Splitter.onPattern("\\s+").omitEmptyStrings();

    private Proc() {}

    static String read(String path) {
        try {
            return new String(Files.readAllBytes(Path.of(path)), UTF_8).strip();
        } catch (IOException e) {
            return "";
        }
    }

    static List<String> words(String line) {
        return WORDS.splitToList(line);
    }

    /** The rest of each line that begins with a key, without the colon that may follow it. */
    static Stream<String> values(String text, String key) {
        return text.lines()
                .filter(line -> line.startsWith(key))
                .map(line ->
                        line.substring(key.length()).replaceFirst("^\\s*:", "").strip());
    }

    /** The first number after a key, such as {@code MemTotal}. */
    static Optional<Double> number(String text, String key) {
        return values(text, key)
                .findFirst()
                .map(value -> Double.valueOf(words(value).get(0)));
    }

    /** The fields of a process's {@code stat} from the third on; the second is its name, which may hold anything. */
    static List<String> stat(long pid) {
        String stat = read("/proc/" + pid + "/stat");
        return words(stat.substring(stat.lastIndexOf(')') + 1));
    }

    /** The CPU seconds of a process and of its children that have ended; 0 if it is gone. */
    static double cpuSeconds(long pid) {
        List<String> stat = stat(pid);
        return stat.size() < 15
                ? 0
                : stat.subList(11, 15).stream().mapToDouble(Double::parseDouble).sum() / TICKS_A_SECOND;
    }
}
