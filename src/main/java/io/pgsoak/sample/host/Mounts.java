package io.pgsoak.sample.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * A local server's file systems. Its directories are mostly closed to other users, but every process's table of mounts can
 * be read, and anybody may ask a mount point for its free space.
 */
final class Mounts {
    /** Those that a server's files may be on, and that answer without a network. */
    private static final Set<String> LOCAL_TYPES =
            Set.of("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay");

    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

    private record Mount(String device, Path point, boolean writable, String type) {}

    private final Collection<Mount> servers;
    private final Collection<Mount> ours = read("self");

    Mounts(long postmaster) {
        servers = read(Long.toString(postmaster));
    }

    /** A directory that we can see, on the same file system as one of the server's that we cannot. */
    Optional<Path> reach(Path directory) {

        Path resolved = withLinksResolved(directory);
        return servers.stream()
                .filter(mount -> resolved.startsWith(mount.point))
                .max(Comparator.comparingInt(mount -> mount.point.getNameCount()))
                .flatMap(this::reach);
    }

    /** A directory on each local file system that the server can write to. */
    List<Path> writable() {
        return servers.stream()
                .filter(mount -> mount.writable && LOCAL_TYPES.contains(mount.type))
                .flatMap(mount -> reach(mount).stream())
                .distinct()
                .toList();
    }

    /** A container or a sandbox has the same device in another place. */
    private Optional<Path> reach(Mount theirs) {
        return ours.stream()
                .filter(mount -> mount.device.equals(theirs.device))
                .map(Mount::point)
                .filter(Files::isDirectory)
                .findFirst();
    }

    /** As far as we may look. */
    private static Path withLinksResolved(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            Path parent = path.getParent();
            return parent == null ? path : withLinksResolved(parent).resolve(parent.relativize(path));
        }
    }

    /** A later mount hides an earlier one in the same place. */
    private static Collection<Mount> read(String process) {
        Map<Path, Mount> mounts = new LinkedHashMap<>();
        Proc.read("/proc/" + process + "/mountinfo").lines().map(Proc::words).forEach(fields -> {
            String point = ESCAPE.matcher(fields.get(4))
                    .replaceAll(
                            code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 8))));
            try {
                mounts.put(
                        Path.of(point),
                        new Mount(
                                fields.get(2),
                                Path.of(point),
                                fields.get(5).startsWith("rw"),
                                fields.get(fields.indexOf("-") + 1)));
            } catch (InvalidPathException e) {
                LoggerFactory.getLogger(Mounts.class).debug("This locale cannot name a mount point.", e);
            }
        });
        return mounts.values();
    }
}
