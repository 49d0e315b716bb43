package io.pgsoak.postgres.server;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.pgsoak.config.TargetConfig;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.OsUser;
import io.pgsoak.os.Program;
import io.pgsoak.postgres.ServerVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A directory of PostgreSQL's server programs. */
public record Installation(Path binDir, int major) {
    private static final Pattern VERSION = Pattern.compile("\\(PostgreSQL\\) ([0-9]+)");

    /**
     * Directories whose children are versions, with the pattern of those children: Debian, RHEL, SUSE, Alpine,
     * Homebrew.
     */
    private static final List<List<String>> PLACES = List.of(
            List.of("/usr/lib/postgresql", "*"),
            List.of("/usr", "pgsql-*"),
            List.of("/usr/lib", "postgresql[0-9]*"),
            List.of("/usr/libexec", "postgresql[0-9]*"),
            List.of("/usr/local", "pgsql"),
            List.of("/opt/homebrew/opt", "postgresql*"),
            List.of("/usr/local/opt", "postgresql*"),
            List.of("/home/linuxbrew/.linuxbrew/opt", "postgresql*"));

    String program(String name) {
        return binDir.resolve(name).toString();
    }

    /** Builds keep their modules in {@code lib} or {@code lib/postgresql}, beside {@code bin}. */
    boolean hasLibrary(String name) {
        return Stream.of("lib", "lib/postgresql", "lib64")
                .flatMap(directory -> Stream.of(".so", ".dylib")
                        .map(suffix -> binDir.resolveSibling(directory).resolve(name + suffix)))
                .anyMatch(Files::exists);
    }

    /**
     * Finds programs that the account can run: those named, else those on PATH, else the newest in the usual places,
     * else fetched ones.
     *
     * @param major the version that an existing cluster needs, if there is one
     */
    static Installation choose(@Nullable String binDir, @Nullable Integer major, OsUser account)
            throws IOException, InterruptedException {
        if (binDir != null) {
            return named(Path.of(binDir).toAbsolutePath(), major, account);
        }
        Predicate<Installation> fits =
                found -> major == null ? found.major >= ServerVersion.OLDEST : found.major == major;
        Optional<Installation> installed =
                inspectAll(Program.path(), account).stream().filter(fits).findFirst();
        if (installed.isEmpty()) {
            installed = inspectAll(usualPlaces(), account).stream()
                    .filter(fits)
                    .max(Comparator.comparingInt(Installation::major));
        }
        return installed.isPresent() ? installed.get() : Downloads.any(major, account);
    }

    /** The directory that is named, or that of the version which is named, fetched if need be; null if any will do. */
    public static @Nullable String binDirOf(TargetConfig.Programs wanted, Path directory) throws InterruptedException {
        Integer version = wanted.version();
        if (version == null) {
            return wanted.binDir();
        }
        try {
            ClusterFiles cluster = new ClusterFiles(directory);
            Integer existing = cluster.major();
            if (existing != null && !existing.equals(version)) {
                throw SoakException.badInput(
                        "target.managed.version is " + version + ", but the private server was created by version "
                                + existing + ".",
                        "Use another --data-dir for each version.");
            }
            return choose(null, version, OsUser.forCluster(cluster.data()))
                    .binDir
                    .toString();
        } catch (IOException e) {
            throw PrivateServer.unusable(directory, e);
        }
    }

    /** The programs that a server would be created with in a directory. */
    public static Installation forNewServer(Path directory, @Nullable String binDir) throws InterruptedException {
        try {
            return choose(binDir, null, OsUser.forCluster(new ClusterFiles(directory).data()));
        } catch (IOException e) {
            throw PrivateServer.unusable(directory, e);
        }
    }

    /** An installed client program, such as pg_dump, of the oldest version that is not older than a server's. */
    public static Optional<Path> client(String name, int major) throws InterruptedException {
        NavigableMap<Integer, Path> byVersion = new TreeMap<>();
        try {
            for (Path directory : Iterables.concat(Program.path(), usualPlaces())) {
                Path program = directory.resolve(name);
                Matcher version = VERSION.matcher(
                        Files.isExecutable(program)
                                ? Program.run(List.of(program.toString(), "--version"), Duration.ofSeconds(30))
                                        .output()
                                : "");
                if (version.find()) {
                    byVersion.putIfAbsent(Integer.parseInt(version.group(1)), program);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Optional.ofNullable(byVersion.ceilingEntry(major)).map(Map.Entry::getValue);
    }

    static Optional<Installation> inspect(Path binDir, OsUser account) throws InterruptedException {
        if (!isComplete(binDir)) {
            return Optional.empty();
        }
        Matcher version = VERSION.matcher(
                account.run(Duration.ofSeconds(30), binDir.resolve("postgres").toString(), "--version")
                        .output());
        return version.find()
                ? Optional.of(new Installation(binDir, Integer.parseInt(version.group(1))))
                : Optional.empty();
    }

    private static Installation named(Path binDir, @Nullable Integer major, OsUser account)
            throws InterruptedException {
        String subject = "target.managed.binDir " + Format.oneLine(binDir.toString());
        if (!isComplete(binDir)) {
            throw SoakException.badInput(
                    subject + " does not hold postgres, initdb and pg_ctl.",
                    "Name the bin directory of a PostgreSQL server, as 'pg_config --bindir' prints it.");
        }
        Installation found = inspect(binDir, account)
                .orElseThrow(() -> SoakException.unable(
                        "The user " + account.name() + " cannot run postgres from " + subject + ".",
                        "Check that it runs, and that every directory above it is open to that user."));
        if (found.major < ServerVersion.OLDEST) {
            throw SoakException.badInput(
                    subject + " is PostgreSQL " + found.major + ".",
                    "pgsoak needs version " + ServerVersion.OLDEST + " or later.");
        }
        if (major != null && found.major != major) {
            throw SoakException.badInput(
                    subject + " is PostgreSQL " + found.major + ", but the private server was created by version "
                            + major + ".",
                    "Use another --data-dir for each version.");
        }
        return found;
    }

    private static boolean isComplete(Path binDir) {
        return Stream.of("postgres", "initdb", "pg_ctl").allMatch(name -> Files.isExecutable(binDir.resolve(name)));
    }

    private static List<Installation> inspectAll(List<Path> directories, OsUser account)
            throws IOException, InterruptedException {
        List<Installation> found = new ArrayList<>();
        for (Path directory : directories) {
            // A directory on PATH often holds links, and the programs' real home has psql and pgbench too.
            if (isComplete(directory)) {
                inspect(
                                requireNonNull(directory
                                        .resolve("postgres")
                                        .toRealPath()
                                        .getParent()),
                                account)
                        .ifPresent(found::add);
            }
        }
        return found;
    }

    private static List<Path> usualPlaces() throws IOException {
        List<Path> directories = new ArrayList<>();
        for (List<String> place : PLACES) {
            Path parent = Path.of(place.get(0));
            if (Files.isDirectory(parent) && Files.isReadable(parent)) {
                try (var versions = Files.newDirectoryStream(parent, place.get(1))) {
                    versions.forEach(version -> directories.addAll(List.of(version.resolve("bin"), version)));
                }
            }
        }
        return directories;
    }
}
