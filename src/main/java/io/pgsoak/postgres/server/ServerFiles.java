package io.pgsoak.postgres.server;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.OsUser;
import io.pgsoak.os.Signals;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Copies and removes the directories of private servers. The caller must own them. */
public final class ServerFiles {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(20);

    private ServerFiles() {}

    /** Copies a server that was stopped in order. The copy has its password, and can be its standby. */
    public static void copy(Path from, Path to) throws InterruptedException {
        try {
            ClusterFiles source = new ClusterFiles(from.toRealPath());
            Path home = ServerDirectories.home(to.toAbsolutePath(), OsUser.forCluster(source.data()));
            try (Stream<Path> files = Files.walk(source.home())) {
                for (Path file : files.skip(1).toList()) {
                    Files.copy(
                            file,
                            home.resolve(source.home().relativize(file)),
                            StandardCopyOption.COPY_ATTRIBUTES,
                            LinkOption.NOFOLLOW_LINKS);
                }
            }
        } catch (IOException e) {
            throw PrivateServer.unusable(to, e);
        }
    }

    /** Makes a directory for servers, which the account that runs them can enter. */
    public static void createParent(Path server) throws IOException {
        ServerDirectories.createOpenDirectories(requireNonNull(server.getParent()));
    }

    /** Copies a server's logs into a directory, and returns whether it had any. */
    public static boolean copyLogs(Path server, Path to) {
        ClusterFiles cluster = new ClusterFiles(server);
        if (Files.notExists(cluster.startupLog())) {
            return false;
        }
        Path logs = cluster.data().resolve("log");
        try (Stream<Path> files = Files.isDirectory(logs) ? Files.list(logs) : Stream.empty()) {
            Files.createDirectories(to);
            for (Path file :
                    Stream.concat(Stream.of(cluster.startupLog()), files).toList()) {
                Files.copy(
                        file,
                        to.resolve(file.getFileName()),
                        StandardCopyOption.REPLACE_EXISTING,
                        LinkOption.NOFOLLOW_LINKS);
            }
            return true;
        } catch (IOException e) {
            throw PrivateServer.unusable(server, e);
        }
    }

    /** Deletes the logs of a stopped server, so that its copies begin without. */
    public static void removeLogs(Path server) throws IOException {
        Path logs = new ClusterFiles(server).data().resolve("log");
        if (Files.isDirectory(logs)) {
            MoreFiles.deleteDirectoryContents(logs, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** Writes a stopped server's files to disk now, so that doing so later does not stall one that is under load. */
    public static void flush(Path directory) {
        try (Stream<Path> files = Files.walk(directory.toRealPath())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                try (FileChannel channel = FileChannel.open(file)) {
                    channel.force(false);
                }
            }
        } catch (IOException e) {
            throw PrivateServer.unusable(directory, e);
        }
    }

    /** Ends a server at once, whether it runs, is frozen or was left behind, and deletes it if it is there. */
    public static void remove(Path directory) throws InterruptedException {
        try {
            if (Files.isDirectory(directory)) {
                Path home = directory.toRealPath();
                // The only links that pgsoak makes lead there. What another leads to is not ours to remove.
                if (!Files.isSymbolicLink(directory) || ServerDirectories.isForRoot(home)) {
                    halt(new ClusterFiles(home));
                    MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
                }
            }
            Files.deleteIfExists(directory);
        } catch (IOException e) {
            throw PrivateServer.unusable(directory, e);
        }
    }

    private static void halt(ClusterFiles cluster) throws IOException, InterruptedException {
        Optional<ProcessHandle> postmaster = cluster.postmaster();
        if (postmaster.isEmpty()) {
            return;
        }
        Signals.sendToServer("CONT", postmaster.get());
        Signals.send("QUIT", List.of(postmaster.get()));
        for (Duration left = TIMEOUT; cluster.postmaster().isPresent(); left = left.minus(POLL)) {
            if (left.isNegative()) {
                throw SoakException.unable(
                        "The server in " + cluster.home() + " does not stop.",
                        "End process " + postmaster.get().pid() + ", and try again.");
            }
            Thread.sleep(POLL.toMillis());
        }
    }
}
