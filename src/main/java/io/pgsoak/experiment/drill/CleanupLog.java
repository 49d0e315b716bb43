package io.pgsoak.experiment.drill;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.os.PrivateFiles;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.server.ServerFiles;
import io.pgsoak.run.fault.BackgroundLoad;
import io.pgsoak.run.fault.FaultTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * The record of what drills have set up, which is made first and removed last. A private server is its own record, as
 * an entry in {@code servers}. A schema on a user's server has a file in {@code schemas} that names the server.
 */
final class CleanupLog {
    private static final Pattern SCHEMA = Pattern.compile("pgsoak_[0-9a-f]{8}");

    private CleanupLog() {}

    /** Undoes what a killed pgsoak left, and says so. The caller must have claimed the drills' directory. */
    static void undo(DrillSetup setup, Consumer<String> tell) throws InterruptedException {
        int servers = removeServers(setup.directory());
        if (servers > 0) {
            tell.accept("Stopped and removed " + Format.count(servers, "server")
                    + " that an interrupted drill left behind.");
        }
        ConnectionString url = setup.given().target().url();
        for (Path note : list(schemas(setup.directory()))) {
            String schema = note.getFileName().toString();
            if (!SCHEMA.matcher(schema).matches()) {
                continue;
            }
            String place = read(note);
            if (url != null && url.place().equals(place)) {
                dropSchema(setup, new Database(url), schema);
                tell.accept("Dropped the schema " + schema + ", which an interrupted drill left in " + place + ".");
            } else {
                tell.accept("An interrupted drill left the schema " + schema + " in " + Format.oneLine(place)
                        + ". The next drill on that server drops it.");
            }
        }
    }

    static Path servers(Path drills) {
        return drills.resolve("servers");
    }

    static int removeServers(Path drills) throws InterruptedException {
        List<Path> servers = list(servers(drills));
        for (Path server : servers) {
            ServerFiles.remove(server);
        }
        return servers.size();
    }

    /** Chooses the name of a new schema, and writes down that it is about to be created. */
    static String noteSchema(Path drills, String place) {
        String schema = "pgsoak_" + HexFormat.of().toHexDigits(new SecureRandom().nextInt());
        createDirectory(schemas(drills));
        try {
            Files.writeString(
                    schemas(drills).resolve(schema), place, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
        } catch (IOException e) {
            throw unusable(drills, e);
        }
        return schema;
    }

    /** The faults that may run there end with their sessions, or with the table that they changed. */
    static void dropSchema(DrillSetup setup, Database database, String schema) {
        try (FaultTarget target = new FaultTarget(database, schema, BackgroundLoad.CHURNED, null)) {
            target.execute("DROP TABLE IF EXISTS " + target.table(BackgroundLoad.CHURNED));
            setup.dataset(database, schema).drop();
            Files.delete(schemas(setup.directory()).resolve(schema));
        } catch (IOException e) {
            throw unusable(setup.directory(), e);
        }
    }

    static void createDirectory(Path directory) {
        try {
            PrivateFiles.createDirectories(directory);
        } catch (IOException e) {
            throw unusable(directory, e);
        }
    }

    private static Path schemas(Path drills) {
        return drills.resolve("schemas");
    }

    private static List<Path> list(Path directory) {
        try {
            return PrivateFiles.list(directory);
        } catch (IOException e) {
            throw unusable(directory, e);
        }
    }

    private static String read(Path note) {
        try {
            return Files.readString(note);
        } catch (IOException e) {
            throw unusable(note, e);
        }
    }

    private static SoakException unusable(Path path, IOException error) {
        return SoakException.unable(
                "Cannot use " + path + ": " + FileErrors.reason(error) + ".",
                "Check its owner and the free space, or use another --data-dir.");
    }
}
