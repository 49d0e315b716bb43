package io.pgsoak.os;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A cgroup with a limit on memory, of version 1 or 2. It is a child of the one that this process is in, so every limit that is
 * in force stays so.
 */
public final class MemoryCgroup implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MemoryCgroup.class);

    private static final String PROCESSES = "cgroup.procs";
    private static final String SUBTREE = "cgroup.subtree_control";
    /** Version 2 gives no controller to the children of a cgroup that has processes, so this process moves to that child. */
    private static final String OWN = "pgsoak-itself";

    private static final int REMOVAL_ATTEMPTS = 50;

    private final Path directory;

    private MemoryCgroup(Path directory) {
        this.directory = directory;
    }

    /** Takes over one of that name that was left behind. */
    public static MemoryCgroup create(String name, long bytes) throws IOException {
        Path parent = directoryOf(ProcessHandle.current().pid())
                .orElseThrow(() -> new IOException("no memory controller is mounted"));
        parent = parent.endsWith(OWN) ? parent.resolve("..").normalize() : parent;
        boolean unified = Files.exists(parent.resolve(SUBTREE));
        MemoryCgroup cgroup = new MemoryCgroup(parent.resolve(name));
        try {
            if (unified) {
                delegateMemory(parent);
            }
            Files.createDirectories(cgroup.directory);
            write(cgroup.directory.resolve(unified ? "memory.max" : "memory.limit_in_bytes"), bytes);
            Path swap = cgroup.directory.resolve(unified ? "memory.swap.max" : "memory.swappiness");
            if (Files.exists(swap)) {
                write(swap, 0);
            }
            return cgroup;
        } catch (IOException e) {
            cgroup.close();
            throw e;
        }
    }

    /** The one that a process is in, if it has that name. */
    public static Optional<MemoryCgroup> holding(long pid, String name) {
        try {
            return directoryOf(pid).filter(found -> found.endsWith(name)).map(MemoryCgroup::new);
        } catch (IOException e) {
            LOG.debug("The cgroup of process {} is not known.", pid, e);
            return Optional.empty();
        }
    }

    /** What goes before a command, for it to run in this cgroup from its start. */
    public List<String> launcher() {
        return List.of(
                "sh",
                "-c",
                "echo $$ >\"$0\" && exec \"$@\"",
                directory.resolve(PROCESSES).toString());
    }

    /** Removes it. Processes that have just ended take a moment to leave. */
    @Override
    public void close() {
        for (int attempt = 1; Files.isDirectory(directory); attempt++) {
            try {
                Files.delete(directory);
            } catch (IOException e) {
                if (attempt == REMOVAL_ATTEMPTS) {
                    LOG.warn("Cannot remove the cgroup {}: {}", directory, e.toString());
                    return;
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
            }
        }
        Path parent = directory.resolve("..").normalize();
        try {
            if (Files.isDirectory(parent.resolve(OWN))
                    && PrivateFiles.list(parent).stream()
                                    .filter(Files::isDirectory)
                                    .count()
                            == 1) {
                write(parent.resolve(SUBTREE), "-memory");
                write(parent.resolve(PROCESSES), ProcessHandle.current().pid());
                Files.delete(parent.resolve(OWN));
            }
        } catch (IOException e) {
            LOG.warn("Cannot remove the cgroup {}: {}", parent.resolve(OWN), e.toString());
        }
    }

    private static void delegateMemory(Path parent) throws IOException {
        if (Files.readString(parent.resolve(SUBTREE)).contains("memory")) {
            return;
        }
        if (!Files.readString(parent.resolve("cgroup.controllers")).contains("memory")) {
            throw new IOException(parent + " has no memory controller");
        }
        String self = Long.toString(ProcessHandle.current().pid());
        if (!Files.readAllLines(parent.resolve(PROCESSES)).equals(List.of(self))) {
            throw new IOException("pgsoak shares " + parent + " with other processes");
        }
        write(Files.createDirectories(parent.resolve(OWN)).resolve(PROCESSES), self);
        write(parent.resolve(SUBTREE), "+memory");
    }

    /** That of the cgroup which governs the memory of a process. */
    public static Optional<Path> directoryOf(long pid) throws IOException {
        return locate(
                Files.readAllLines(Path.of("/proc", Long.toString(pid), "cgroup")),
                Files.readAllLines(Path.of("/proc/self/mountinfo")));
    }

    /** Takes the lines of a process's {@code cgroup} and {@code mountinfo}. Where both versions are mounted, the first has the controller. */
    static Optional<Path> locate(List<String> memberships, List<String> mounts) {
        Optional<String> first = pathIn(memberships, "memory");
        Optional<Path> path = first.or(() -> pathIn(memberships, ""))
                .filter(found -> !found.startsWith("/.."))
                .map(Path::of);
        for (String line : mounts) {
            List<String> fields = Splitter.on(' ').splitToList(line);
            List<String> source = fields.subList(fields.indexOf("-") + 1, fields.size());
            boolean fits = first.isPresent()
                    ? source.get(0).equals("cgroup") && lists(source.get(source.size() - 1), "memory")
                    : source.get(0).equals("cgroup2");
            // A container may have only its own part of the tree.
            if (fits && path.isPresent() && path.get().startsWith(fields.get(3))) {
                return Optional.of(
                        Path.of(fields.get(4)).resolve(Path.of(fields.get(3)).relativize(path.get())));
            }
        }
        return Optional.empty();
    }

    private static Optional<String> pathIn(List<String> memberships, String controller) {
        return memberships.stream()
                .map(Splitter.on(':').limit(3)::splitToList)
                .filter(fields -> lists(fields.get(1), controller))
                .map(fields -> fields.get(2))
                .findFirst();
    }

    private static boolean lists(String commaSeparated, String word) {
        return Splitter.on(',').splitToList(commaSeparated).contains(word);
    }

    private static void write(Path file, Object value) throws IOException {
        Files.writeString(file, value.toString(), StandardOpenOption.WRITE);
    }
}
