package io.pgsoak.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;

/** How a program ended, and what it wrote to both its streams. */
public record Shell(int status, String output) {
    public static Shell run(Path directory, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Shell(process.waitFor(), output.strip());
    }

    public static boolean has(String program) throws IOException, InterruptedException {
        return run(Path.of("."), "sh", "-c", "command -v " + program).status == 0;
    }

    /** The output of a program that must have succeeded. */
    public String succeeded() {
        assertThat(status).as(output).isZero();
        return output;
    }
}
