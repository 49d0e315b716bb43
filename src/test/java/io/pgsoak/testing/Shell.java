package io.pgsoak.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** How a program ended, and what it wrote to both its streams. */
public record Shell(int status, String output) {
    public static Shell run(Path directory, String... command) throws IOException, InterruptedException {
        return run(directory, System.getenv(), command);
    }

    /** With these variables and no others. */
    public static Shell run(Path directory, Map<String, String> environment, String... command)
            throws IOException, InterruptedException {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
        builder.environment().keySet().retainAll(environment.keySet());
        builder.environment().putAll(environment);
        Process process = builder.start();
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
