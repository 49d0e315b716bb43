package io.pgsoak.postgres.server;

import static java.util.Objects.requireNonNull;

import io.pgsoak.model.SoakException;
import io.pgsoak.os.OsUser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where the private server's files may lie, and with what permissions. */
final class ServerDirectories {
    private static final Logger LOG = LoggerFactory.getLogger(ServerDirectories.class);

    /** For root, whose own directories are often closed to the account that runs the server. */
    static final Path FOR_ROOT = Path.of("/var/lib/pgsoak-private");

    private ServerDirectories() {}

    /**
     * Creates the server's directory where it is wanted or, if the account cannot get there, a link to one elsewhere.
     */
    static Path home(Path wanted, OsUser account) throws IOException, InterruptedException {
        if (Files.isSymbolicLink(wanted) && !Files.exists(wanted)) {
            throw SoakException.unable(
                    wanted + " links to " + Files.readSymbolicLink(wanted) + ", which is gone.",
                    "Restore that directory, or remove the link to get a new private server.");
        }
        if (!Files.exists(wanted)) {
            if (account.canReach(requireNonNull(wanted.getParent()).toRealPath())) {
                createOpenDirectories(wanted);
            } else {
                createOpenDirectories(FOR_ROOT);
                Path elsewhere = open(Files.createTempDirectory(FOR_ROOT, "server-"));
                Files.createSymbolicLink(wanted, elsewhere);
                LOG.info(
                        "The user {} cannot enter {}, so the private server lives in {}, linked from there.",
                        account.name(),
                        wanted.getParent(),
                        elsewhere);
            }
        }
        Path home = wanted.toRealPath();
        if (!account.canReach(home)) {
            throw SoakException.unable(
                    "The user " + account.name() + ", who runs the private server, cannot enter " + home + ".",
                    "Open the directories above it (chmod o+x), or use another --data-dir.");
        }
        return home;
    }

    /** Whether a server's directory is one that {@link #home} made elsewhere. */
    static boolean isForRoot(Path home) throws IOException {
        return Files.isDirectory(FOR_ROOT)
                && FOR_ROOT.toRealPath().equals(home.getParent())
                && home.getFileName().toString().startsWith("server-");
    }

    /** Creates the directories that are missing, open to everyone whatever our umask. */
    static void createOpenDirectories(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            createOpenDirectories(requireNonNull(directory.getParent()));
            open(Files.createDirectories(directory));
        }
    }

    private static Path open(Path directory) throws IOException {
        return Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
}
