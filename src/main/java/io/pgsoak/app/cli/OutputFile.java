package io.pgsoak.app.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.os.PrivateFiles;
import io.pgsoak.run.datadir.DataDir;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A file that an option names. It replaces an earlier one of its kind, and nothing else. */
final class OutputFile {
    private static final int START_BYTES = 256;

    private final String name;
    private final Path file;
    private final String option;

    /** Takes the pattern of how a file of its kind begins. */
    private OutputFile(String name, DataDir dataDir, String option, String what, String suffix, String start) {
        this.name = name;
        this.option = option;
        file = Path.of(name).toAbsolutePath().normalize();
        try {
            if (!begins(start)
                    || (dataDir.path().equals(file.getParent()) && !name.matches("(?is).*\\." + suffix + "?"))) {
                throw SoakException.badInput(
                        Format.quote(name) + " is not " + what + ", and is left as it is.",
                        "Give " + option + " another name, such as report." + suffix + ".");
            }
        } catch (IOException e) {
            throw unwritable(FileErrors.reason(e));
        }
    }

    static OutputFile html(String name, DataDir dataDir) {
        return new OutputFile(name, dataDir, "--html", "an HTML file", "html", "<(!doctype )?html");
    }

    static OutputFile ascii(String name, DataDir dataDir) {
        return new OutputFile(
                        name,
                        dataDir,
                        "--ascii",
                        "a report that pgsoak has written",
                        "txt",
                        "pgsoak (comparison|experiment)")
                .writable();
    }

    static OutputFile tuning(String name, DataDir dataDir) {
        return new OutputFile(name, dataDir, "--out", "a file that tune has written", "sql", "pgsoak tune").writable();
    }

    /** An earlier file of that name stays whole until the new one is. */
    void write(String text) {
        try {
            if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)
                    && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                // A link, a pipe or a device is not to be replaced.
                Files.writeString(file, text);
                return;
            }
            Path part = file.resolveSibling(".pgsoak-" + ProcessHandle.current().pid() + ".part");
            PrivateFiles.replace(file, part, text);
        } catch (IOException e) {
            throw unwritable(FileErrors.reason(e));
        }
    }

    /** Moves an earlier file with statements in it to the first free name such as {@code fix.undo.sql.1}, and returns that. */
    Optional<Path> setAside() {
        try {
            if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                return Optional.empty();
            }
            try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
                if (lines.allMatch(line -> line.isBlank() || line.startsWith("--"))) {
                    return Optional.empty();
                }
            }
            Path free = IntStream.iterate(1, number -> number + 1)
                    .mapToObj(number -> Path.of(file + "." + number))
                    .filter(path -> Files.notExists(path, LinkOption.NOFOLLOW_LINKS))
                    .findFirst()
                    .orElseThrow();
            return Optional.of(Files.move(file, free));
        } catch (IOException e) {
            throw unwritable(FileErrors.reason(e));
        }
    }

    /** Refuses at once what could not be written after the work. */
    private OutputFile writable() {
        Path parent = requireNonNullElse(file.getParent(), file);
        if (Files.isDirectory(file)
                || !Files.isDirectory(parent)
                || !Files.isWritable(Files.exists(file) ? file : parent)) {
            throw SoakException.badInput(
                    "Cannot write " + Format.quote(name) + ".",
                    "Give " + option + " a file in a directory that this user may write to.");
        }
        return this;
    }

    private boolean begins(String start) throws IOException {
        if (!Files.isRegularFile(file)) {
            return true;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(START_BYTES), UTF_8).matches("(?is)\\W*(|" + start + ".*)");
        }
    }

    private SoakException unwritable(String why) {
        return SoakException.unable(
                "Cannot write " + Format.quote(name) + ": " + why + ".",
                "Give " + option + " a file in a directory that this user may write to.");
    }
}
