package io.pgsoak.testing;

import static com.google.common.base.Preconditions.checkState;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.postgres.Pooling;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/** A real PgBouncer in transaction mode in front of one database. */
public final class PgBouncer implements AutoCloseable {
    private final Process process;
    private final TestDatabase front;

    /** The one that is installed, and any that {@code -Dpgbouncer=PROGRAM} names. */
    public static List<String> programs() {
        return Stream.of(
                        "/usr/sbin/pgbouncer",
                        "/usr/bin/pgbouncer",
                        "/usr/local/bin/pgbouncer",
                        System.getProperty("pgbouncer", ""))
                .filter(path -> !path.isEmpty() && Files.isExecutable(Path.of(path)))
                .toList();
    }

    public static boolean keepsStatements(String program) throws Exception {
        return Integer.parseInt(Shell.run(Path.of("."), program, "--version")
                        .succeeded()
                        .replaceFirst("(?s)^PgBouncer 1\\.(\\d+).*", "$1"))
                >= 21;
    }

    public PgBouncer(String program, Path directory, TestDatabase database, int sessions) throws Exception {
        ConnectionString behind = database.address();
        int port = Ports.free();
        Path users = Files.writeString(
                directory.resolve("users-" + port), "\"" + behind.user() + "\" \"" + behind.password() + "\"\n");
        Path settings = Files.writeString(
                directory.resolve("pgbouncer-" + port + ".ini"),
                """
        [databases]
        %s = host=127.0.0.1 port=%d
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = scram-sha-256
        auth_file = %s
        admin_users = %s
        pool_mode = transaction
        default_pool_size = %d
        ignore_startup_parameters = extra_float_digits
        """.formatted(behind.database(), database.port(), port, users, behind.user(), sessions)
                        + (keepsStatements(program) ? "max_prepared_statements = 100\n" : "")
                        + (System.getProperty("user.name").equals("root") ? "user = nobody\n" : ""));
        // It reads its files again after it has left root.
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path log = directory.resolve("pgbouncer-" + port + ".log");
        process = new ProcessBuilder(program, settings.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Await.until(
                "PgBouncer is up",
                () -> !process.isAlive() || Files.readString(log).contains("process up"));
        checkState(process.isAlive(), Files.readString(log));
        front = new TestDatabase(behind.at(new ConnectionString.Address("127.0.0.1", port)));
    }

    public TestDatabase front() {
        return front;
    }

    /** Such as PAUSE. */
    public void order(String command) {
        new TestDatabase(Pooling.console(front.address()).address()).execute(command);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
