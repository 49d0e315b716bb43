package io.pgsoak.os;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs another program to its end. */
public final class Program {
    private static final int MAX_OUTPUT_BYTES = 1 << 16;

    /** How a program ended, and the end of what it printed. */
    public record Result(int status, String output) {
        public boolean succeeded() {
            return status == 0;
        }
    }

    private Program() {}

    public static Optional<Path> onPath(String name) {
        return path().stream()
                .map(directory -> directory.resolve(name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    public static List<Path> path() {
        return Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(requireNonNullElse(System.getenv("PATH"), ""))
                .map(directory -> Path.of(directory).toAbsolutePath())
                .toList();
    }

    /** A program that cannot be started, or outlasts its time, counts as failed. */
    public static Result run(List<String> command, Duration limit) throws InterruptedException {
        return run(command, Map.of(), limit);
    }

    public static Result run(List<String> command, Map<String, String> environment, Duration limit)
            throws InterruptedException {
        try {
            // A file, not a pipe: a server that the program leaves running would keep a pipe open.
            Path output = Files.createTempFile("pgsoak", ".out");
            try {
                int status = await(
                        builder(command, environment)
                                .redirectOutput(output.toFile())
                                .start(),
                        limit);
                return new Result(status, tail(output));
            } finally {
                Files.deleteIfExists(output);
            }
        } catch (IOException e) {
            return new Result(-1, String.valueOf(e.getMessage()));
        }
    }

    public static String tail(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(Math.max(0, Files.size(file) - MAX_OUTPUT_BYTES));
            return new String(in.readNBytes(MAX_OUTPUT_BYTES), UTF_8);
        }
    }

    /** The lines of some output that say what went wrong, or else its last line. */
    public static String summaryText(String output) {
        List<String> lines = output.lines().filter(line -> !line.isBlank()).toList();
        Pattern trouble = Pattern.compile(
                "(?:FATAL|PANIC|ERROR|error):?]? +(.*)|LOG: +((?:unrecognized|invalid|syntax|could not|.* is outside the valid range).*)");
        String summaryText = lines.stream()
                .map(trouble::matcher)
                .filter(Matcher::find)
                .map(found -> requireNonNullElse(found.group(1), found.group(2)))
                .findFirst()
                .orElse(lines.isEmpty() ? "no output" : lines.get(lines.size() - 1));
        return Secrets.mask(Format.oneLine(summaryText)).replaceFirst("\\.$", "");
    }

    static ProcessBuilder builder(List<String> command, Map<String, String> environment) {
        // The working directory may be closed to the account that the program runs as.
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(new File("/"))
                .redirectErrorStream(true)
                .redirectInput(new File("/dev/null"));
        builder.environment().keySet().removeIf(name -> name.startsWith("PG") || name.equals("LANGUAGE"));
        // The server would report to systemd as if it were the service.
        builder.environment().remove("NOTIFY_SOCKET");
        builder.environment().put("LC_ALL", "C");
        builder.environment().putAll(environment);
        return builder;
    }

    private static int await(Process process, Duration limit) throws InterruptedException {
        try {
            return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS) ? process.exitValue() : -1;
        } finally {
            if (process.isAlive()) {
                process.destroy();
                process.waitFor(5, TimeUnit.SECONDS);
            }
        }
    }
}
