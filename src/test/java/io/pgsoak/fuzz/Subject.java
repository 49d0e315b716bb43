package io.pgsoak.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.function.Consumer;

/**
 * A parser to be fuzzed.
 *
 * @param seeds inputs that it must accept
 * @param share how many inputs it gets in a round, which is fewer where each takes longer
 */
public record Subject(String name, int share, List<byte[]> seeds, Consumer<byte[]> parser) {
    public static Subject ofBytes(String name, int share, List<String> seeds, Consumer<byte[]> parser) {
        return new Subject(
                name, share, seeds.stream().map(seed -> seed.getBytes(UTF_8)).toList(), parser);
    }

    public static Subject ofText(String name, int share, List<String> seeds, Consumer<String> parser) {
        return ofBytes(name, share, seeds, bytes -> parser.accept(new String(bytes, UTF_8)));
    }
}
