package io.pgsoak.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.os.PrivateFiles;
import io.pgsoak.report.Json;
import io.pgsoak.run.datadir.DataDir;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An experiment's directory, and the note in it of which run each step became. The runs themselves are in the history. */
final class ExperimentState {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("-uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Pattern STAMPED = Pattern.compile("(.+)-[0-9]{8}-[0-9]{6}");
    private static final String FILE = "logbook.json";
    private static final ObjectMapper ROUNDS =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);
    private static final int FORMAT = 1;
    private static final int MAX_BYTES = 16 << 20;

    private final Path directory;
    private final ObjectNode notes;

    private ExperimentState(Path directory, ObjectNode notes) {
        this.directory = directory;
        this.notes = notes;
    }

    /** The newest experiment of a name, if it has steps left to do or to try again. */
    static Optional<ExperimentState> unfinished(DataDir dataDir, String name) {
        return newest(dataDir, name)
                .map(ExperimentState::read)
                .filter(experimentState -> !experimentState.is(ExperimentReport.State.FINISHED));
    }

    /** The directory of the newest experiment of a name. */
    static Optional<Path> newest(DataDir dataDir, String name) {
        return directories(dataDir, name).stream().max(Comparator.comparing(ExperimentState::sortKey));
    }

    /** Those of all experiments of a name. */
    static List<Path> directories(DataDir dataDir, String name) {
        try {
            return PrivateFiles.list(dataDir.experiments()).stream()
                    .filter(path -> {
                        Matcher stamped = STAMPED.matcher(path.getFileName().toString());
                        return stamped.matches() && stamped.group(1).equals(name) && Files.exists(path.resolve(FILE));
                    })
                    .toList();
        } catch (IOException e) {
            throw unusable(dataDir.experiments(), e);
        }
    }

    /** Nothing is written until there is something to note. */
    static ExperimentState blank(DataDir dataDir, String name, long seed) {
        String id = name + STAMP.format(Instant.now());
        ObjectNode notes =
                JsonNodeFactory.instance.objectNode().put("format", FORMAT).put("seed", seed);
        directories(dataDir, name).stream()
                .map(ExperimentState::sortKey)
                .max(Comparator.naturalOrder())
                .filter(last -> last.compareTo(id) > 0)
                .ifPresent(last -> notes.put("sortKey", last + "+"));
        return new ExperimentState(dataDir.experiments().resolve(id), notes);
    }

    /** Its id, unless a wrong clock has dated an earlier experiment later. */
    private static String sortKey(Path directory) {
        String id = directory.getFileName().toString();
        try {
            return read(directory).notes.path("sortKey").asText(id);
        } catch (SoakException damaged) {
            return id;
        }
    }

    String id() {
        return directory.getFileName().toString();
    }

    Path directory() {
        return directory;
    }

    /** What all fresh data is made from. */
    long seed() {
        return notes.path("seed").asLong();
    }

    /** Steps that failed are tried again only once all others have had their turn, or they would displace the one that was interrupted. */
    void open() {
        if (is(ExperimentReport.State.FAILED)) {
            notes.remove("errors");
        }
        close(ExperimentReport.State.STOPPED);
    }

    void close(ExperimentReport.State state) {
        notes.put("state", state.label());
        write();
    }

    Optional<String> run(PlannedRun step) {
        return Optional.ofNullable(notes.path("runs").path(step.fingerprint()).textValue());
    }

    Optional<String> error(PlannedRun step) {
        return Optional.ofNullable(notes.path("errors").path(step.fingerprint()).textValue());
    }

    void began(PlannedRun step, String runId) {
        notes.withObjectProperty("runs").put(step.fingerprint(), runId);
        write();
    }

    void failed(PlannedRun step, String error) {
        notes.withObjectProperty("runs").remove(step.fingerprint());
        notes.withObjectProperty("errors").put(step.fingerprint(), error);
        write();
    }

    /** The rounds of slices that were done under some keys. */
    List<SliceRound> rounds(String fingerprint) {
        try {
            return notes.path("rounds")
                    .path(fingerprint)
                    .valueStream()
                    .map(round -> ROUNDS.convertValue(round, SliceRound.class))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw damaged(directory.resolve(FILE));
        }
    }

    void keepRounds(String fingerprint, List<SliceRound> rounds) {
        notes.putObject("rounds").set(fingerprint, ROUNDS.valueToTree(rounds));
        write();
    }

    /** Whether the data in a schema of a user's server is this experiment's to drop. */
    boolean owns(String place) {
        return notes.path("schemas").has(place);
    }

    void own(String place) {
        notes.withObjectProperty("schemas").put(place, true);
        write();
    }

    void disown(String place) {
        notes.withObjectProperty("schemas").remove(place);
        write();
    }

    /** Replaces a file in the directory, whole or not at all. */
    Path put(String name, String content) {
        Path file = directory.resolve(name);
        try {
            PrivateFiles.createDirectories(requireNonNull(file.getParent()));
            Path part = Files.writeString(
                    file.resolveSibling(file.getFileName() + ".part"),
                    content,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.SYNC);
            return Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw unusable(file, e);
        }
    }

    static SoakException unusable(Path path, IOException error) {
        return SoakException.unable(
                "Cannot use " + path + ": " + FileErrors.reason(error) + ".",
                "Check its owner and the free space, and run the command again.");
    }

    private boolean is(ExperimentReport.State state) {
        return notes.path("state").asText().equals(state.label());
    }

    private void write() {
        put(FILE, Json.write(notes));
    }

    private static ExperimentState read(Path directory) {
        Path file = directory.resolve(FILE);
        JsonNode notes;
        try (InputStream in = Files.newInputStream(file)) {
            notes = Json.read(new String(in.readNBytes(MAX_BYTES), UTF_8));
        } catch (UncheckedIOException e) {
            notes = NullNode.instance;
        } catch (IOException e) {
            throw unusable(file, e);
        }
        JsonNode read = notes;
        boolean whole = Stream.of("runs", "errors", "schemas")
                .allMatch(key -> !read.has(key) || read.path(key).isObject());
        if (!whole || notes.path("format").asInt() != FORMAT) {
            throw damaged(file);
        }
        return new ExperimentState(directory, (ObjectNode) notes);
    }

    private static SoakException damaged(Path file) {
        return SoakException.unable(
                file + " is damaged, or was written by a newer pgsoak.",
                "Pass --fresh to begin anew. The runs stay in the history.");
    }
}
