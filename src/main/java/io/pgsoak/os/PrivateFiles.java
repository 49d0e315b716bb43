package io.pgsoak.os;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Keeps what pgsoak writes from other users. The launcher's umask does that for every new file, also those that libraries
 * create. This is for what holds a run's results however Java was started, and for what an earlier release left open.
 */
public final class PrivateFiles {
    private static final Set<PosixFilePermission> FILE = PosixFilePermissions.fromString("rw-------");
    private static final Set<PosixFilePermission> OWNER = PosixFilePermissions.fromString("rwx------");
    private static final Set<PosixFilePermission> PASSABLE = PosixFilePermissions.fromString("rwx--x--x");

    private PrivateFiles() {}

    /** Creates an empty file, which must not exist. */
    public static Path create(Path file) throws IOException {
        return Files.createFile(file, PosixFilePermissions.asFileAttribute(FILE));
    }

    /** Replaces a file in place. */
    public static Path write(Path file, String text) throws IOException {
        Files.deleteIfExists(file);
        return Files.writeString(create(file), text, StandardOpenOption.SYNC);
    }

    /** Replaces a file, so that a kill or a power cut leaves either the old one or all of the new. */
    public static Path replace(Path file, Path draft, String text) throws IOException {
        try {
            Files.deleteIfExists(draft);
            Files.writeString(create(draft), text);
            try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                channel.force(false);
            }
            return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** The entries of a directory, sorted; none if it is missing. */
    public static List<Path> list(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        }
    }

    /** Creates the directories that are missing. Others cannot list them, but a private server's user can pass through. */
    public static Path createDirectories(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            Path parent = directory.toAbsolutePath().getParent();
            if (parent != null && Files.notExists(parent)) {
                createDirectories(parent);
            }
            Files.createDirectories(directory);
            try {
                Files.setPosixFilePermissions(directory, PASSABLE);
            } catch (FileSystemException e) {
                LoggerFactory.getLogger(PrivateFiles.class).debug("This file system has no permissions.", e);
            }
        }
        return directory;
    }

    /**
     * Takes the rights of the group and of others from a file, or from all files below a directory. Links within that are not
     * followed, and a directory that is closed already, as a server's data is, is not entered.
     */
    public static void restrict(Path path) throws IOException {
        if (Files.exists(path)) {
            restrictReal(path.toRealPath());
        }
    }

    private static void restrictReal(Path path) throws IOException {
        try {
            PosixFileAttributes found =
                    Files.readAttributes(path, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (OWNER.containsAll(found.permissions())) {
                return;
            }
            if (found.isRegularFile()) {
                Files.setPosixFilePermissions(path, Sets.intersection(found.permissions(), OWNER));
            } else if (found.isDirectory()) {
                try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                    for (Path entry : entries) {
                        restrictReal(entry);
                    }
                }
            }
        } catch (NoSuchFileException e) {
            LoggerFactory.getLogger(PrivateFiles.class).debug("A file went as it was looked at.", e);
        }
    }
}
