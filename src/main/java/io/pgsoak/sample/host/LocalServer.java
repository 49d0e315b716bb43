package io.pgsoak.sample.host;

import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.SamplerConnection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A server that runs on this host.
 *
 * @param dataDirectory empty if the user may not ask for it
 */
public record LocalServer(long postmaster, Optional<Path> dataDirectory) {
    /**
     * The server behind a connection, if its backend is a process that we can see. A loopback address proves nothing,
     * since it may be a tunnel or a container; a postgres process with the backend's id and this very connection in its
     * title does.
     */
    public static Optional<LocalServer> behind(SamplerConnection connection) {
        QueryRow facts = connection.facts();
        return behind(
                facts.whole("pid"),
                facts.number("client_port") == null ? null : Long.valueOf(facts.whole("client_port")),
                facts.text("data_directory"));
    }

    /** The same from what any connection says of itself. One over a socket has no port. */
    public static Optional<LocalServer> behind(long pid, @Nullable Long clientPort, String dataDirectory) {
        String title = Proc.read("/proc/" + pid + "/cmdline");
        String client = clientPort == null ? "[local]" : "(" + clientPort + ")";
        List<String> stat = Proc.stat(pid);
        if (!title.startsWith("postgres:") || !title.contains(client) || stat.size() < 2) {
            return Optional.empty();
        }
        return Optional.of(new LocalServer(
                Long.parseLong(stat.get(1)),
                Optional.of(dataDirectory).filter(path -> !path.isEmpty()).map(Path::of)));
    }

    /** Like {@link #behind}, but it says so if the server is elsewhere. */
    static Optional<LocalServer> required(SamplerConnection connection, Readings readings) {
        // The backend that was asked last may be gone, and a query would notice that and replace it.
        Optional<LocalServer> local = behind(connection)
                .or(() -> connection.rows("pulse").stream().findFirst().flatMap(unused -> behind(connection)));
        if (local.isEmpty()) {
            readings.unavailable(
                    "The server's CPU, memory and disks",
                    "Run pgsoak on the server's own Linux host, where it can see the server's processes.");
        }
        return local;
    }

    /** The file that the postmaster's standard error goes to, if we may know. */
    public Optional<Path> standardError() {
        try {
            return Optional.of(Path.of("/proc/" + postmaster + "/fd/2").toRealPath())
                    .filter(Files::isRegularFile);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The postmaster, and then its children. */
    public List<Long> processes() {
        String listed = Proc.read("/proc/" + postmaster + "/task/" + postmaster + "/children");
        Stream<Long> children = listed.isEmpty()
                ? ProcessHandle.of(postmaster).stream()
                        .flatMap(ProcessHandle::children)
                        .map(ProcessHandle::pid)
                : Proc.words(listed).stream().map(Long::valueOf);
        return Stream.concat(Stream.of(postmaster), children).toList();
    }
}
