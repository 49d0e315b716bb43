package io.pgsoak.run.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import io.pgsoak.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/**
 * The machine that pgsoak runs on.
 *
 * @param root the directory that holds its {@code proc}, {@code sys} and {@code etc}
 */
public record Host(Path root, int cores, Clock clock) {
    public static Host here() {
        return new Host(Path.of("/"), Runtime.getRuntime().availableProcessors(), Clock.systemUTC());
    }

    /** The lines of a file; none if it is missing. */
    List<String> lines(String path) throws IOException {
        try {
            return Files.readAllLines(root.resolve(path), ISO_8859_1);
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    /** The first word after a key at the start of a line. */
    Optional<String> value(String path, String key) throws IOException {
        return lines(path).stream()
                .filter(line -> line.startsWith(key))
                .flatMap(line ->
                        Splitter.onPattern("\\s+").omitEmptyStrings().splitToStream(line.substring(key.length())))
                .findFirst();
    }

    /** The names in a directory, in order; none if it is missing. */
    List<String> names(String path) throws IOException {
        return PrivateFiles.list(root.resolve(path)).stream()
                .map(file -> file.getFileName().toString())
                .sorted()
                .toList();
    }

    /** The disk that a directory is on, or will be on once it is made. */
    static FileStore diskOf(Path directory) throws IOException {
        Path path = directory.toAbsolutePath();
        while (Files.notExists(path) && path.getParent() != null) {
            path = path.getParent();
        }
        return Files.getFileStore(path);
    }
}
