package io.pgsoak.sample.log;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.sample.SamplerConnection;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Log files in a directory of this host. */
record LocalLogFiles(Path directory, Predicate<String> current) implements LogFiles {
    private static final int MAX_FILES = 10_000;

    @Override
    public List<Listed> list(SamplerConnection connection) {
        List<Map.Entry<FileTime, Listed>> found = new ArrayList<>();
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.limit(MAX_FILES).toList()) {
                String name = String.valueOf(file.getFileName());
                attributes(file)
                        .filter(BasicFileAttributes::isRegularFile)
                        .ifPresent(attributes -> found.add(Map.entry(
                                attributes.lastModifiedTime(),
                                new Listed(
                                        name,
                                        requireNonNullElse(attributes.fileKey(), name),
                                        attributes.size(),
                                        current.test(name)))));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return found.stream()
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }

    @Override
    public byte[] read(SamplerConnection connection, String name, long offset, int bytes) {
        try (InputStream in = Files.newInputStream(directory.resolve(name))) {
            return in.skip(offset) < offset ? new byte[0] : in.readNBytes(bytes);
        } catch (NoSuchFileException e) {
            return new byte[0];
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<BasicFileAttributes> attributes(Path file) {
        try {
            return Optional.of(Files.readAttributes(file, BasicFileAttributes.class));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
