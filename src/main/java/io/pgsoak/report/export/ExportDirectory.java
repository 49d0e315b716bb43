package io.pgsoak.report.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.PrivateFiles;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The directory of an export, which must be new or empty. Files are written out of sight inside it, and move into
 * place only when all are whole. Closing it before that takes back all that it made.
 */
final class ExportDirectory implements Closeable {
    private static final String STAGE = ".pgsoak-unfinished";

    private final Path directory;
    private final Path stage;
    private final boolean made;
    private final Closer streams = Closer.create();
    private final List<String> names = new ArrayList<>();
    private boolean published;

    ExportDirectory(Path directory) throws IOException {
        this.directory = directory;
        this.stage = directory.resolve(STAGE);
        made = !Files.exists(directory, LinkOption.NOFOLLOW_LINKS);
        if (made) {
            Files.createDirectories(directory);
        } else {
            requireEmpty();
        }
        Files.createDirectory(stage);
    }

    OutputStream create(String name) throws IOException {
        Path file = stage.resolve(name);
        MoreFiles.createParentDirectories(file);
        names.add(name);
        return streams.register(new BufferedOutputStream(Files.newOutputStream(PrivateFiles.create(file))));
    }

    void write(String name, String text) throws IOException {
        try (OutputStream out = create(name)) {
            out.write(text.getBytes(UTF_8));
        }
    }

    /** The files so far, relative to the directory. */
    List<String> names() {
        return names.stream().sorted().toList();
    }

    /** Moves all into place, the file that was written last at the end, and returns the size of it all. */
    long publish() throws IOException {
        streams.close();
        long bytes = 0;
        for (String name : names) {
            bytes += Files.size(stage.resolve(name));
        }
        for (Path entry :
                names.stream().map(name -> Path.of(name).getName(0)).distinct().toList()) {
            Files.move(stage.resolve(entry), directory.resolve(entry));
        }
        published = true;
        return bytes;
    }

    @Override
    public void close() throws IOException {
        try {
            streams.close();
        } finally {
            MoreFiles.deleteRecursively(stage, RecursiveDeleteOption.ALLOW_INSECURE);
            if (made && !published) {
                Files.delete(directory);
            }
        }
    }

    private void requireEmpty() throws IOException {
        String name = Format.oneLine(directory.toString());
        if (!Files.isDirectory(directory)) {
            throw SoakException.badInput(name + " is not a directory.", "Give --out a new or an empty directory.");
        }
        try (Stream<Path> entries = Files.list(directory)) {
            Optional<Path> entry = entries.findAny();
            if (entry.isPresent()) {
                throw SoakException.badInput(
                        name + " is not empty: it holds "
                                + Format.quote(String.valueOf(entry.get().getFileName())) + ".",
                        Files.exists(stage)
                                ? "Another export is writing there, or was killed. If it was, delete " + STAGE + "."
                                : "An export overwrites nothing. Give --out a new or an empty directory.");
            }
        }
    }
}
