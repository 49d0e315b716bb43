package io.pgsoak.bench;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.os.Signals;
import io.pgsoak.report.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A contender's process, with all that it starts. */
public final class Job implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofMinutes(30);

    private final Process process;
    private final Path log;
    private final String name;
    private final long startedNanos = System.nanoTime();

    Job(List<?> command, Path directory, Map<String, String> environment, Path log) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        command.stream().map(Object::toString).toList())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        this.log = log;
        name = command.get(0).toString();
        process = builder.start();
    }

    /** Waits for it to succeed, or for pgsoak to end with a bad verdict, which is beside the point here. */
    public Job await() throws IOException, InterruptedException {
        checkState(process.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS), "%s does not end", name);
        checkState(process.exitValue() == 0 || output().contains("\"unsustainable\""), "%s failed:\n%s", name, tail());
        return this;
    }

    /** The first group of the last match in what it printed. */
    public double number(String pattern) throws IOException {
        List<MatchResult> found =
                Pattern.compile(pattern).matcher(output()).results().toList();
        checkState(!found.isEmpty(), "%s did not print %s:\n%s", name, pattern, tail());
        return Double.parseDouble(found.get(found.size() - 1).group(1));
    }

    /** What pgsoak printed with {@code --json}, among the lines of its log. */
    public JsonNode json() throws IOException {
        return Json.read(
                output().lines().filter(line -> line.matches("[{} ].*")).collect(Collectors.joining("\n")));
    }

    public String output() throws IOException {
        return Files.readString(log, ISO_8859_1);
    }

    /** Waits for pgsoak's run to begin. */
    Job awaitLoad() throws Exception {
        until(() -> output().contains(" begins: "));
        return this;
    }

    void until(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            requireAlive();
            checkState(seconds() < TIMEOUT.toSeconds(), "%s does not get going:\n%s", name, tail());
            Thread.sleep(200);
        }
    }

    void requireAlive() throws IOException {
        checkState(process.isAlive(), "%s ended too early:\n%s", name, tail());
    }

    double seconds() {
        return (double) (System.nanoTime() - startedNanos) / 1e9;
    }

    long pid() {
        return process.pid();
    }

    double cpuSeconds() {
        return tree().flatMap(one -> one.info().totalCpuDuration().stream())
                        .mapToLong(Duration::toMillis)
                        .sum()
                / 1000.0;
    }

    /** The most that it has had resident. */
    double peakMegabytes() throws IOException {
        Matcher peak =
                Pattern.compile("VmHWM:\\s*(\\d+)").matcher(Files.readString(Path.of("/proc/" + pid() + "/status")));
        checkState(peak.find(), "%s has ended", name);
        return Double.parseDouble(peak.group(1)) * 1024 / 1e6;
    }

    @Override
    public void close() {
        List<ProcessHandle> all = tree().toList();
        all.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    private Stream<ProcessHandle> tree() {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants());
    }

    String tail() throws IOException {
        String all = output();
        return all.substring(Math.max(0, all.length() - 2000));
    }

    void signal(String name) throws InterruptedException {
        Signals.send(name, List.of(process.toHandle()));
    }
}
