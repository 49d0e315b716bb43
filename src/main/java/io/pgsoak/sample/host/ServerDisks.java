package io.pgsoak.sample.host;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The disks that a local server writes to, each as a directory on it that we can see.
 *
 * @param data those of the watched tables and indexes; none unless we can see them all
 * @param wal none if its directory is closed to us
 * @param other those of its other tablespaces and of its data directory
 */
public record ServerDisks(List<Path> data, List<Path> wal, List<Path> other) {
    /** A row of {@code tablespaces.13.sql}. */
    public record Tablespace(String location, boolean holdsTables) {}

    public static ServerDisks of(LocalServer server, List<Tablespace> tablespaces) {
        Path directory = server.dataDirectory().orElse(null);
        if (directory == null) {
            return new ServerDisks(List.of(), List.of(), List.of());
        }
        Supplier<Mounts> mounts = Suppliers.memoize(() -> new Mounts(server.postmaster()));
        Map<Boolean, List<Optional<Path>>> found = tablespaces.stream()
                .collect(Collectors.partitioningBy(
                        Tablespace::holdsTables,
                        Collectors.mapping(
                                tablespace -> {
                                    Path path = directory.resolve(tablespace.location);
                                    return Files.isDirectory(path)
                                            ? Optional.of(path)
                                            : mounts.get().reach(path);
                                },
                                Collectors.toList())));
        List<Optional<Path>> data = requireNonNull(found.get(true));
        return new ServerDisks(
                data.contains(Optional.<Path>empty()) ? List.of() : present(data),
                Stream.of(directory.resolve("pg_wal"))
                        .filter(Files::isDirectory)
                        .toList(),
                present(requireNonNull(found.get(false))));
    }

    /** The free bytes of the fullest. */
    public static OptionalLong leastFree(List<Path> disks) {
        return disks.stream()
                .filter(Files::isDirectory)
                .mapToLong(disk -> disk.toFile().getUsableSpace())
                .min();
    }

    private static List<Path> present(List<Optional<Path>> paths) {
        return paths.stream().flatMap(Optional::stream).toList();
    }
}
