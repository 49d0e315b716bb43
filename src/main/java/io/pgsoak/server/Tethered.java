package io.pgsoak.server;

import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A program that runs beside pgsoak and ends with it, even if pgsoak is killed. */
public final class Tethered implements AutoCloseable {
    /** The shell becomes the program. A child of it reads a pipe that only pgsoak holds, and acts when that closes. */
    private static final String TETHER =
            "exec 3<&0; (trap '' INT TERM HUP; read -r line <&3; kill $$) & exec \"$@\" </dev/null 3<&-";

    private final Process process;

    private Tethered(Process process) {
        this.process = process;
    }

    /**
     * Starts a program whose output is of no interest. It gets a session of its own where that can be had, since Linux may share the processors out among sessions first.
     */
    public static Tethered startApart(List<String> command) {
        return start(
                Stream.concat(Program.onPath("setsid").map(Path::toString).stream(), command.stream())
                        .toList(),
                Map.of(),
                Redirect.DISCARD);
    }

    static Tethered start(List<String> command, Map<String, String> environment, Redirect output) {
        List<String> tethered = new ArrayList<>(List.of("sh", "-c", TETHER, "sh"));
        tethered.addAll(command);
        try {
            return new Tethered(Program.builder(tethered, environment)
                    .redirectInput(Redirect.PIPE)
                    .redirectOutput(output)
                    .start());
        } catch (IOException e) {
            throw SoakException.unable(
                    "Cannot start " + command.get(0) + ": " + Words.oneLine(String.valueOf(e.getMessage())) + ".",
                    "Check that sh is on PATH, and the limit on processes.");
        }
    }

    boolean isAlive() {
        return process.isAlive();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
