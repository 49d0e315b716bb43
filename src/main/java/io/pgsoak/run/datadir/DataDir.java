package io.pgsoak.run.datadir;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.os.PrivateFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/** The directory that holds history, reports and the private server. One pgsoak at a time may change it. */
public final class DataDir {
    private static final Set<Path> CLAIMED = ConcurrentHashMap.newKeySet();
    private static final List<String> CONTENTS = List.of(
            "history.db",
            "history.db-wal",
            "history.db-shm",
            "lock",
            "address.json",
            "reports",
            "schedule",
            "experiments",
            "drills");

    private final Path path;

    private final Path privateServer;

    public DataDir(String path) {
        this.path = Path.of(path).toAbsolutePath().normalize();
        privateServer = this.path.resolve("postgres");
    }

    private DataDir(Path path, Path privateServer) {
        this.path = path;
        this.privateServer = privateServer;
    }

    /** The same directory for a run that has a private server of its own. */
    public DataDir withPrivateServer(Path server) {
        return new DataDir(path, server);
    }

    /** The right to change the directory. The operating system takes it back from a process that dies. */
    public interface Claim extends AutoCloseable {
        @Override
        void close();
    }

    public Path path() {
        return path;
    }

    public Path history() {
        return path.resolve("history.db");
    }

    public Path privateServer() {
        return privateServer;
    }

    public Path experiments() {
        return path.resolve("experiments");
    }

    /** For what the commands of a schedule print. */
    public Path scheduleLogs() {
        return path.resolve("schedule");
    }

    /** For the SQL that takes back what a schedule has changed. */
    public Path undos() {
        return path.resolve("undo");
    }

    /** Creates the directory if need be, and locks it. */
    public Claim claim() {
        try {
            PrivateFiles.createDirectories(path);
            FileChannel channel = FileChannel.open(lockFile(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                throw SoakException.unable(
                        this + " is in use by another pgsoak"
                                + owner().map(pid -> " (process " + pid + ")").orElse("") + ".",
                        "Stop that one, or use another --data-dir.");
            }
            channel.truncate(0).write(ByteBuffer.wrap((ProcessHandle.current().pid() + "\n").getBytes(US_ASCII)));
            restrict();
            CLAIMED.add(path);
            return () -> {
                CLAIMED.remove(path);
                try (channel) {
                    channel.truncate(0);
                } catch (IOException e) {
                    LoggerFactory.getLogger(DataDir.class).debug("Cannot clear the lock file.", e);
                }
            };
        } catch (IOException e) {
            throw SoakException.unable(
                    "Cannot write to the data directory " + this + ": " + FileErrors.reason(e) + ".",
                    "Give --data-dir a directory that this user may write to.");
        }
    }

    /** The other live process that has claimed the directory, if there is one. */
    public Optional<Long> owner() {
        // Closing the file would give up this process's own lock on it.
        if (CLAIMED.contains(path)) {
            return Optional.empty();
        }
        try {
            long pid = Long.parseLong(Files.readString(lockFile()).strip());
            return ProcessHandle.of(pid)
                    .filter(process -> process.info().commandLine().orElse("").contains("java"))
                    .map(ProcessHandle::pid);
        } catch (IOException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    @Override
    public String toString() {
        return path.toString();
    }

    /** Release 0.1.0 left these open to all. Nothing else is touched, since the directory may be one of the user's own. */
    private void restrict() {
        for (String name : CONTENTS) {
            try {
                PrivateFiles.restrict(path.resolve(name));
            } catch (IOException e) {
                LoggerFactory.getLogger(DataDir.class)
                        .warn("Cannot keep other users from reading {}: {}.", path.resolve(name), FileErrors.reason(e));
            }
        }
    }

    private Path lockFile() {
        return path.resolve("lock");
    }
}
