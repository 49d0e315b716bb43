package io.pgsoak.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/**
 * One round of the {@link Fuzzer}, or {@code -Dfuzz.minutes} of them. {@code -Dfuzz.seed} gives other inputs, and
 * {@code -Dfuzz.only} is a pattern for the names of the parsers.
 */
class FuzzTest {
    @Test
    void anyInputIsReadOrRefusedInWordsWithinTimeAndMemory() throws IOException, InterruptedException {
        String minutes = System.getProperty("fuzz.minutes", "0");
        Process fuzzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-XX:-OmitStackTraceInFastThrow",
                        "-XX:TieredStopAtLevel=" + (minutes.equals("0") ? 1 : 4),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Fuzzer.class.getName(),
                        System.getProperty("fuzz.seed", "1"),
                        minutes,
                        System.getProperty("fuzz.only", ".*"))
                .redirectErrorStream(true)
                .start();
        try {
            String output = new String(fuzzer.getInputStream().readAllBytes(), UTF_8);
            assertThat(fuzzer.waitFor()).as("%s", output).isZero();
            System.out.print(output);
        } finally {
            fuzzer.destroyForcibly();
        }
    }
}
