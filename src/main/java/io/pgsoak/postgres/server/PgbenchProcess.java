package io.pgsoak.postgres.server;

import io.pgsoak.model.SoakException;
import io.pgsoak.os.ChildProcess;
import io.pgsoak.os.Program;
import io.pgsoak.postgres.Database;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's own pgbench, as load on a private server. */
public final class PgbenchProcess implements AutoCloseable {
    private final ChildProcess process;
    private final Path log;

    private PgbenchProcess(ChildProcess process, Path log) {
        this.process = process;
        this.log = log;
    }

    /** The program, which not every build of PostgreSQL has. */
    public static String in(Installation installation) {
        String program = installation.program("pgbench");
        if (!Files.isExecutable(Path.of(program))) {
            throw SoakException.unable(
                    "There is no pgbench among the private server's programs in " + installation.binDir() + ".",
                    "Install it, or name a PostgreSQL that has it with --set target.managed.binDir=DIR.");
        }
        return program;
    }

    /** Creates its tables, at the least scale, in the schema {@code public}. */
    public static void initialize(PrivateServer server) throws InterruptedException {
        Program.Result result = Program.run(
                List.of(in(server.installation()), "--initialize", "--quiet"),
                new Database(server.address()).clientEnvironment(),
                Duration.ofMinutes(5));
        if (!result.succeeded()) {
            throw failure("cannot create its tables", result.output());
        }
    }

    /** Starts a script, or else its built-in one, flat out unless there is a rate. */
    public static PgbenchProcess start(
            PrivateServer server,
            @Nullable Path script,
            int clients,
            @Nullable Integer rate,
            long seed,
            Duration longest) {
        List<String> command = new ArrayList<>(List.of(
                in(server.installation()),
                "--no-vacuum",
                script == null ? "--protocol=prepared" : "--file=" + script,
                "--client=" + clients,
                "--random-seed=" + seed,
                "--time=" + longest.toSeconds()));
        if (rate != null) {
            command.add("--rate=" + rate);
        }
        Path log = server.dataDirectory().resolveSibling("pgbench.log");
        return new PgbenchProcess(
                ChildProcess.start(
                        command, new Database(server.address()).clientEnvironment(), Redirect.to(log.toFile())),
                log);
    }

    /** Throws if it has ended, since what is then watched is no longer the load that was meant. */
    public void requireRunning() {
        if (!process.isAlive()) {
            try {
                throw failure("ended early", Program.tail(log));
            } catch (IOException e) {
                throw failure("ended early", "");
            }
        }
    }

    @Override
    public void close() {
        process.close();
    }

    private static SoakException failure(String what, String output) {
        return SoakException.unable(
                "pgbench " + what + ": " + Program.summaryText(output) + ".",
                "Check the free space, and the settings of the private server.");
    }
}
