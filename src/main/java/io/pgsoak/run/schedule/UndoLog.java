package io.pgsoak.run.schedule;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import io.pgsoak.config.ActionLine;
import io.pgsoak.config.TargetConfig;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Texts;
import io.pgsoak.os.FileErrors;
import io.pgsoak.os.PrivateFiles;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Sql;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The SQL that takes back what a schedule has changed on one target. Each piece is in a file from before its change until
 * it is done, so that neither an outage nor a kill leaves the change behind. It may hold secrets, and so is kept out of the
 * history.
 */
public final class UndoLog {
    private static final Logger LOG = LoggerFactory.getLogger(UndoLog.class);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern SESSION_SETTING =
            Pattern.compile("(?i)\\s*set\\s+(?!local\\b|transaction\\b|constraints\\b)");
    private static final String DURABLE =
            "SELECT set_config('synchronous_commit', 'local', false) WHERE current_setting('synchronous_commit') = 'off'";
    private static final String IDENTITY =
            "SELECT system_identifier || '/' || current_database() FROM pg_control_system()";
    static final int TIMEOUT_SECONDS = 60;

    /**
     * What a file holds.
     *
     * @param identity the same under every name of the target, but also for its standbys and its copies
     * @param action for people, without secrets
     * @param done how many of its statements have been committed
     */
    record Undo(String target, String identity, String schema, int line, String action, String sql, int done) {}

    /**
     * What came of an attempt.
     *
     * @param failure null if it is done
     */
    public record Attempt(
            int line, String action, Path file, @Nullable SoakException failure) {
        public boolean failed() {
            return failure != null;
        }

        public String text() {
            return failure == null
                    ? action + " was still in force, and has now been undone."
                    : action + " could not be undone, and is STILL IN FORCE: " + failure.problem() + ".";
        }

        public String hint() {
            return "pgsoak tries again when it next starts on this target. If you undo it yourself, delete " + file
                    + ".";
        }
    }

    private final Path directory;
    private final Database database;
    private final TargetConfig target;

    public UndoLog(Path directory, Database database, TargetConfig target) {
        this.directory = directory;
        this.database = database;
        this.target = target;
    }

    /** Tries once each that is stored for this target, the last line's first. */
    public List<Attempt> attemptAll() {
        List<Attempt> attempts = new ArrayList<>();
        for (Path file : files(directory)) {
            Undo undo = read(file);
            if (undo.target.equals(target.place())) {
                attempts.add(attempt(file, TIMEOUT_SECONDS));
            }
        }
        return attempts;
    }

    /** The actions that are still in force on a target. */
    public static List<String> pending(Path directory, TargetConfig target) {
        return files(directory).stream()
                .map(UndoLog::read)
                .filter(undo -> undo.target.equals(target.place()))
                .map(Undo::action)
                .toList();
    }

    /** Refuses what may be the same server under another name. */
    public void warnOfOtherTargets() {
        for (Path file : files(directory)) {
            Undo undo = read(file);
            if (!undo.target.equals(target.place())) {
                if (undo.identity.equals(identity())) {
                    throw SoakException.unable(
                            undo.action + " is still in force on " + undo.target
                                    + ", which is this server or a copy of it.",
                            "Start pgsoak once with that address, which undoes it. If you undo it yourself, delete "
                                    + file + ".");
                }
                LOG.warn(
                        "{} is still in force on {}. The next run there undoes it. Its SQL is in {}.",
                        undo.action,
                        undo.target,
                        file);
            }
        }
    }

    /** An undo of the same line that is still to do stays, since it knows the earlier state. */
    Path store(ActionLine action, String sql) {
        String place = Texts.sha256(target.place());
        Path file = directory.resolve(
                String.format(Locale.ROOT, "line-%04d-%s.json", action.number(), place.substring(0, 8)));
        if (Files.notExists(file)) {
            write(
                    file,
                    new Undo(target.place(), identity(), target.schema(), action.number(), action.describe(), sql, 0));
        }
        return file;
    }

    /** In a new session, since the old one may have been lost in hours of idling. It repeats no statement that is done. */
    Attempt attempt(Path file, int timeoutSeconds) {
        Undo undo = read(file);
        List<String> statements = Sql.statements(undo.sql);
        int done = undo.done;
        try (SqlSession session = new SqlSession(database, undo.schema)) {
            // Its file goes when it is done, so a crash must not take it back.
            session.execute(DURABLE, timeoutSeconds);
            for (int next = 0; next < statements.size(); next++) {
                String statement = statements.get(next);
                if (next >= undo.done || SESSION_SETTING.matcher(statement).lookingAt()) {
                    session.execute(statement, timeoutSeconds);
                    done = session.isInTransaction() ? done : Math.max(done, next + 1);
                }
            }
            if (session.isInTransaction()) {
                session.execute("COMMIT", timeoutSeconds);
            }
            forget(file);
            return new Attempt(undo.line, undo.action, file, null);
        } catch (SQLException e) {
            if (done > undo.done) {
                write(file, new Undo(undo.target, undo.identity, undo.schema, undo.line, undo.action, undo.sql, done));
            }
            return new Attempt(undo.line, undo.action, file, SqlSession.refused(e, undo.sql));
        }
    }

    void forget(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw unusable(file, FileErrors.reason(e));
        }
    }

    private String identity() {
        return database.ask("schedule", "Cannot read " + database.place(), handle -> Sql.text(handle, IDENTITY));
    }

    private static List<Path> files(Path directory) {
        try {
            return Lists.reverse(PrivateFiles.list(directory)).stream()
                    .filter(file -> file.toString().endsWith(".json"))
                    .toList();
        } catch (IOException e) {
            throw unusable(directory, FileErrors.reason(e));
        }
    }

    private static Undo read(Path file) {
        try {
            return JSON.readerFor(Undo.class)
                    .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
                    .readValue(Files.readAllBytes(file));
        } catch (JacksonException e) {
            throw unusable(file, "it is damaged");
        } catch (IOException e) {
            throw unusable(file, FileErrors.reason(e));
        }
    }

    private void write(Path file, Undo undo) {
        try {
            PrivateFiles.createDirectories(directory);
            PrivateFiles.replace(
                    file, file.resolveSibling(file.getFileName() + ".part"), JSON.writeValueAsString(undo));
            try (FileChannel entries = FileChannel.open(directory)) {
                entries.force(true);
            }
        } catch (IOException e) {
            throw unusable(file, FileErrors.reason(e));
        }
    }

    private static SoakException unusable(Path path, String why) {
        return SoakException.unable(
                "Cannot use the stored undo " + path + ": " + why + ".",
                "Check its owner and the free space. If the change has been taken back, delete it.");
    }
}
