package io.pgsoak.os;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A program that runs beside pgsoak and ends with it, even if pgsoak is killed. */
public final class ChildProcess implements AutoCloseable {
    /** The shell becomes the program. A child of it reads a pipe that only pgsoak holds, and acts when that closes. */
    private static final String WATCH_PARENT =
            "exec 3<&0; (trap '' INT TERM HUP; read -r line <&3; kill -s TERM -- -$$ 2>&- || kill $$ 2>&-) & exec \"$@\" </dev/null 3<&-";

    private final Process process;

    private ChildProcess(Process process) {
        this.process = process;
    }

    /**
     * Starts a program whose output is of no interest. It gets a session of its own where that can be had, since Linux may share the processors out among sessions first.
     */
    public static ChildProcess startApart(List<String> command) {
        return start(
                Stream.concat(Program.onPath("setsid").map(Path::toString).stream(), command.stream())
                        .toList(),
                Map.of(),
                Redirect.DISCARD);
    }

    /** Starts a user's command in the present directory. If it can have a group of processes of its own, all of that ends with it. */
    public static ChildProcess startShell(String command, Map<String, String> environment, Path output) {
        List<String> words = new ArrayList<>();
        Program.onPath("setsid").ifPresent(setsid -> words.add(setsid.toString()));
        // The launcher's umask is for pgsoak's own files. What the command writes may be meant for the server's user.
        String umask = requireNonNullElse(System.getenv("PGSOAK_UMASK"), "");
        String restore = umask.matches("[0-7]{1,4}") ? "umask " + umask + "; " : "";
        words.addAll(List.of("sh", "-c", restore + WATCH_PARENT, "sh", "sh", "-c", command));
        try {
            Files.createDirectories(requireNonNull(output.getParent()));
            return new ChildProcess(Program.builder(words, environment)
                    .directory(null)
                    .redirectInput(Redirect.PIPE)
                    .redirectOutput(PrivateFiles.write(output, "").toFile())
                    .start());
        } catch (IOException e) {
            throw SoakException.unable("It cannot be started: " + FileErrors.reason(e) + ".", "");
        }
    }

    /** Returns its exit status. */
    public int await() throws InterruptedException {
        return process.waitFor();
    }

    public static ChildProcess start(List<String> command, Map<String, String> environment, Redirect output) {
        List<String> wrapped = new ArrayList<>(List.of("sh", "-c", WATCH_PARENT, "sh"));
        wrapped.addAll(command);
        try {
            return new ChildProcess(Program.builder(wrapped, environment)
                    .redirectInput(Redirect.PIPE)
                    .redirectOutput(output)
                    .start());
        } catch (IOException e) {
            throw SoakException.unable(
                    "Cannot start " + command.get(0) + ": " + Format.oneLine(String.valueOf(e.getMessage())) + ".",
                    "Check that sh is on PATH, and the limit on processes.");
        }
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
