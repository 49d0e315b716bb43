package io.pgsoak.sample.log;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import io.pgsoak.sample.host.LocalServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The server's log, where it can be read: what each autovacuum did, which were cancelled, and why each checkpoint
 * began.
 */
public final class LogSampler extends Sampler {
    private static final String WHAT = "The server's log, with cancelled vacuums";
    private static final int MAX_EVENTS_A_TURN = 200;

    /** Rotated files that logrotate has renamed or compressed. */
    private static final Pattern OLD_COPY =
            Pattern.compile(".*\\.(gz|bz2|xz|zst|zip|[0-9]+)|.*\\.(log|csv|json)-[0-9-]+");

    private final @Nullable String configured;
    private List<String> foundFor = List.of();
    private Optional<LogTail> tail = Optional.empty();
    private long cancelled;

    /** What the logging collector calls its files. With {@code server_log.%H}, they look like old copies. */
    private Pattern collectorsNames = namesFrom("");

    /** Takes {@code target.logFile}. */
    public LogSampler(@Nullable String configured) {
        super("log");
        this.configured = configured;
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        QueryRow settings = connection.row("log_settings");
        collectorsNames = namesFrom(settings.is("collected") ? settings.text("file_name") : "");
        List<String> place = Stream.of("collected", "destinations", "directory")
                .map(settings::text)
                .toList();
        if (tail.isEmpty() || !place.equals(foundFor)) {
            tail = find(connection, settings).map(LogTail::new);
            foundFor = place;
        }
        if (tail.isEmpty()) {
            readings.unavailable(
                    WHAT,
                    configured != null
                            ? "target.logFile " + Format.quote(configured)
                                    + " does not exist, or pgsoak may not read it."
                            : "Set target.logFile to a file or directory that pgsoak can read. Or, with logging_collector = on and pg_monitor: "
                                    + connection.grant(
                                            "EXECUTE ON FUNCTION pg_read_binary_file(text, bigint, bigint, boolean)"));
            return;
        }
        if (!settings.is("english")) {
            readings.unavailable(WHAT, "pgsoak reads English messages only. Set lc_messages = 'C'.");
            return;
        }
        if (!settings.is("verbose")) {
            readings.unavailable(
                    "Each autovacuum and checkpoint in the server's log",
                    "Set log_autovacuum_min_duration = 0 and log_checkpoints = on.");
        }
        follow(
                tail.get(),
                connection,
                new LogEvents(connection.facts().text("database"), settings.text("zone")),
                readings);
    }

    private void follow(LogTail log, SamplerConnection connection, LogEvents parser, Readings readings) {
        List<Event> events = log.read(connection).stream()
                .flatMap(entry -> parser.of(entry, readings.now()).stream())
                .toList();
        cancelled += events.stream()
                .filter(event -> event.kind() == Event.Kind.AUTOVACUUM_CANCELLED)
                .count();
        readings.add(Metric.AUTOVACUUMS_CANCELLED.of(), cancelled);
        // Thousands of tiny tables can be vacuumed in one turn. The longest vacuums are the ones to keep.
        events.stream()
                .sorted(Comparator.comparingDouble(event -> event.kind() == Event.Kind.AUTOVACUUM
                        ? -event.figures().getOrDefault("seconds", 0.0)
                        : Double.NEGATIVE_INFINITY))
                .limit(MAX_EVENTS_A_TURN)
                .forEach(readings::event);
        if (log.hasSkipped()) {
            readings.unavailable(
                    "Parts of the server's log",
                    "It grew by more than " + Format.bytes(LogTail.MAX_BYTES_A_TURN)
                            + " between two samples. Log less, or sample more often.");
        }
    }

    private Optional<LogFiles> find(SamplerConnection connection, QueryRow settings) {
        LogFormat format = LogFormat.best(settings.text("destinations"));
        Predicate<String> current = name -> LogFormat.of(name) == format
                && (!OLD_COPY.matcher(name).matches()
                        || collectorsNames.matcher(name).matches());
        if (configured != null) {
            return local(Path.of(configured).toAbsolutePath(), current);
        }
        Optional<LocalServer> server = LocalServer.behind(connection);
        if (!settings.is("collected")) {
            return server.flatMap(LocalServer::standardError).flatMap(file -> local(file, current));
        }
        return server.flatMap(LocalServer::dataDirectory)
                .flatMap(data -> local(data.resolve(settings.text("directory")), current))
                .or(() -> settings.is("may_read") ? Optional.of(new RemoteLogFiles(current)) : Optional.empty());
    }

    /** The names that {@code log_filename} can give, whose escapes stand for parts of the time. */
    private static Pattern namesFrom(String template) {
        return Pattern.compile(Splitter.onPattern("(%.)+")
                .splitToStream(template)
                .map(Pattern::quote)
                .collect(Collectors.joining("[^.]+")));
    }

    private static Optional<LogFiles> local(Path path, Predicate<String> current) {
        if (!Files.isReadable(path)) {
            return Optional.empty();
        }
        return Optional.of(
                Files.isDirectory(path)
                        ? new LocalLogFiles(path, current)
                        : new LocalLogFiles(
                                requireNonNull(path.getParent()), String.valueOf(path.getFileName())::equals));
    }

    /** The logging collector's files, read through the server by a user who may. */
    private record RemoteLogFiles(Predicate<String> current) implements LogFiles {
        @Override
        public List<Listed> list(SamplerConnection connection) {
            return connection.rows("log_files").stream()
                    .map(row -> new Listed(
                            row.text("name"), row.text("name"), row.whole("size"), current.test(row.text("name"))))
                    .toList();
        }

        @Override
        public byte[] read(SamplerConnection connection, String name, long offset, int bytes) {
            return (byte[]) requireNonNullElse(
                    connection
                            .rows("log_read", Map.of("name", name, "offset", offset, "bytes", (long) bytes))
                            .get(0)
                            .value("data"),
                    new byte[0]);
        }
    }
}
