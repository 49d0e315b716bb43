package io.pgsoak.postgres.server;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.OsUser;
import io.pgsoak.os.PrivateFiles;
import io.pgsoak.os.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The files of the private server. The directory is ours; what the server must read or write in it is the account's.
 */
record ClusterFiles(Path home) {
    static final String USER = "pgsoak";
    static final String DATABASE = "postgres";

    private static final int PASSWORD_BYTES = 24;

    Path data() {
        return home.resolve("data");
    }

    Path settingsFile() {
        return home.resolve("pgsoak.conf");
    }

    Path logDirectory() {
        return data().resolve("log");
    }

    Path startupLog() {
        return home.resolve("startup.log");
    }

    /** In libpq's format, so that psql can use it as it is. */
    Path passwordFile() {
        return home.resolve("pgpass");
    }

    /** The version that created the cluster; null if there is none yet. */
    @Nullable
    Integer major() throws IOException {
        Path file = data().resolve("PG_VERSION");
        return Files.exists(data()) ? Integer.valueOf(Files.readString(file).strip()) : null;
    }

    /** Creates the cluster under another name first, so that one whose creation was cut short is never started. */
    void create(Installation installation, OsUser account) throws IOException, InterruptedException {
        Path unfinished = home.resolve("data.new");
        if (Files.exists(unfinished)) {
            MoreFiles.deleteRecursively(unfinished, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        account.own(Files.createDirectory(unfinished));

        byte[] random = new byte[PASSWORD_BYTES];
        new SecureRandom().nextBytes(random);
        String password = HexFormat.of().formatHex(random);
        PrivateFiles.write(passwordFile(), "127.0.0.1:*:*:" + USER + ":" + password + "\n");
        Path forInitdb = PrivateFiles.write(home.resolve("password.new"), password + "\n");
        try {
            account.own(forInitdb);
            Program.Result result = account.run(
                    Duration.ofMinutes(10),
                    installation.program("initdb"),
                    "--pgdata=" + unfinished,
                    "--username=" + USER,
                    "--pwfile=" + forInitdb,
                    "--auth=scram-sha-256",
                    "--encoding=UTF8",
                    "--locale=C");
            if (!result.succeeded()) {
                throw SoakException.unable(
                        "Cannot create the private server: " + Program.summaryText(result.output()) + ".",
                        "Check the free space and permissions of " + home + ", or pass --url.");
            }
        } finally {
            Files.delete(forInitdb);
        }
        Files.writeString(
                unfinished.resolve("postgresql.conf"),
                "\ninclude '../" + settingsFile().getFileName() + "'\n",
                StandardOpenOption.APPEND,
                StandardOpenOption.SYNC,
                LinkOption.NOFOLLOW_LINKS);
        Files.move(unfinished, data());
    }

    ConnectionString address(int port) throws IOException {
        String line = Files.readString(passwordFile()).strip();
        return new ConnectionString(
                List.of(new ConnectionString.Address("127.0.0.1", port)),
                DATABASE,
                USER,
                line.substring(line.lastIndexOf(':') + 1),
                Map.of());
    }

    /**
     * The port of the server that runs on this cluster, if one does. After a reboot the process id in its lock file may
     * belong to something else, so the process must be a postgres too.
     */
    OptionalInt runningPort() throws IOException {
        List<String> lines = lockFile();
        return lines.size() > 3 && postmaster(lines).isPresent()
                ? OptionalInt.of(Integer.parseInt(lines.get(3).strip()))
                : OptionalInt.empty();
    }

    /** The process that runs this cluster, if one does. */
    Optional<ProcessHandle> postmaster() throws IOException {
        return postmaster(lockFile());
    }

    /** A server removes its lock file when it exits in order. */
    boolean hasStaleLock() throws IOException {
        List<String> lines = lockFile();
        return !lines.isEmpty() && postmaster(lines).isEmpty();
    }

    /**
     * PostgreSQL would take a zombie, or another process that has got that id, for a running server. Backends that are
     * left over still keep it from starting, through their shared memory.
     */
    void removeMisleadingLock() throws IOException {
        List<String> lines = lockFile();
        Path lock = data().resolve("postmaster.pid");
        // A power cut can leave the file empty.
        if (lines.isEmpty()
                || (hasStaleLock() && Files.exists(Path.of("/proc", lines.get(0).strip())))) {
            Files.deleteIfExists(lock);
        }
    }

    private Optional<ProcessHandle> postmaster(List<String> lockFile) {
        return lockFile.isEmpty()
                ? Optional.empty()
                : ProcessHandle.of(Long.parseLong(lockFile.get(0).strip())).filter(this::isPostmaster);
    }

    private List<String> lockFile() throws IOException {
        try {
            return Files.readAllLines(data().resolve("postmaster.pid"));
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    private boolean isPostmaster(ProcessHandle process) {
        try {
            // The postmaster works in its data directory, which also tells it from the postmaster of another cluster.
            Path proc = Path.of("/proc", Long.toString(process.pid()));
            if (Files.isDirectory(proc)) {
                return Files.isSameFile(proc.resolve("cwd"), data());
            }
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            LoggerFactory.getLogger(ClusterFiles.class).debug("Cannot see where process {} works.", process.pid(), e);
        }
        return process.info().commandLine().orElse("").contains("postgres");
    }
}
