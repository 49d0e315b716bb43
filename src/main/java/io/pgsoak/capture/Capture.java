package io.pgsoak.capture;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import io.pgsoak.capture.data.ColumnRules;
import io.pgsoak.capture.data.DataFiles;
import io.pgsoak.capture.data.TwinTables;
import io.pgsoak.capture.load.TwinLoad;
import io.pgsoak.capture.source.Observation;
import io.pgsoak.capture.source.SchemaDump;
import io.pgsoak.capture.source.SourceDatabase;
import io.pgsoak.capture.source.SourceWatcher;
import io.pgsoak.capture.source.TableProfiler;
import io.pgsoak.config.Yaml;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.SourceFigures;
import io.pgsoak.os.FileErrors;
import io.pgsoak.os.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Watches a database, and writes the folder of its twin. */
public record Capture(ConnectionString address, Duration duration, Path folder, double scale) {
    private static final int MIN_CLIENTS = 8;
    private static final int MAX_CLIENTS = 64;

    /**
     * What has been written.
     *
     * @param rate the scripts a second that stand for the captured load
     * @param noStatements why the load follows from counters alone; null if it does not
     */
    public record Written(
            String folder,
            double seconds,
            int tables,
            int scripts,
            double rate,
            @Nullable String noStatements,
            SourceFigures source) {}

    /** Takes what ends the watching early, and who hears how far that has come. */
    public Written run(BooleanSupplier stopped, DoubleConsumer progress) throws InterruptedException {
        requireRoom();
        Twin twin;
        try (SourceDatabase source = new SourceDatabase(address)) {
            Observation seen = new SourceWatcher(source).watch(duration, stopped, progress);
            TwinTables tables = new TwinTables(
                    seen,
                    new TableProfiler(
                                    source,
                                    seen,
                                    (table, column) ->
                                            ColumnRules.of(table, column).labels())
                            .profile(),
                    scale);
            twin = new Twin(
                    seen, SchemaDump.read(source, seen), tables, TwinLoad.plan(tables, seen, source::parses), scale);
        }
        SourceFigures figures = twin.figures();
        write(files(twin, figures));
        return new Written(
                folder.toString(),
                figures.seconds(),
                twin.tables().all().size(),
                twin.load().scripts().size(),
                twin.rate(),
                Strings.emptyToNull(twin.seen().noStatements()),
                figures);
    }

    /** Before the time is spent. */
    private void requireRoom() {
        try {
            if (Files.exists(folder)
                    && (!Files.isDirectory(folder) || !PrivateFiles.list(folder).isEmpty())) {
                throw SoakException.badInput(
                        Format.quote(folder.toString()) + " exists, and is no empty directory.",
                        "Name another with --out. pgsoak overwrites nothing.");
            }
            Path existing = folder.toAbsolutePath();
            while (Files.notExists(existing)) {
                existing = requireNonNull(existing.getParent());
            }
            if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
                throw new IOException(existing + " is no directory that this user can write to");
            }
        } catch (IOException e) {
            throw SoakException.badInput(cannotWrite(e), "Name another with --out.");
        }
    }

    private static Map<String, String> files(Twin twin, SourceFigures figures) {
        DataFiles data = new DataFiles(twin.tables(), twin.dump(), twin.seen());
        Map<String, String> files = new LinkedHashMap<>(Map.of(
                "schema.sql",
                data.schema(),
                "helpers.sql",
                DataFiles.helpers(),
                "data.sql",
                data.data(),
                "indexes.sql",
                data.indexes(),
                "source.json",
                figures.toJson(),
                "README.md",
                new CapturePage(twin, figures).text()));
        twin.load().scripts().forEach(script -> files.put("scripts/" + script.name() + ".sql", script.text()));
        // Last, so that a folder which has it is whole.
        files.put("config.yml", config(twin));
        return files;
    }

    private static String config(Twin twin) {
        ObjectNode root = JsonNodeFactory.instance.objectNode();
        ObjectNode workload = root.putObject("workload")
                .put("type", "pgbench")
                .put("pathsFrom", "file")
                .put("source", "source.json");
        workload.putArray("setup").add("schema.sql").add("data.sql").add("indexes.sql");
        ArrayNode scripts = workload.putArray("script");
        long most = twin.load().scripts().stream()
                .mapToLong(TwinLoad.Script::count)
                .max()
                .orElse(1);
        twin.load()
                .scripts()
                .forEach(script -> scripts.add(
                        "scripts/" + script.name() + ".sql@" + Math.max(1, script.count() / (1 + most / 999_999_999))));
        workload.put("protocol", "prepared")
                .put(
                        "clients",
                        Math.min(
                                MAX_CLIENTS,
                                Math.max(MIN_CLIENTS, 2 * twin.seen().sessions().mostAtOnce())))
                .put("capturedRate", twin.rate())
                .put("rate", "1x");
        if (twin.seen().heldSeconds() > 0) {
            root.putArray("schedule")
                    .addObject()
                    .put("name", "What kept vacuum back in the source")
                    .put("drill", "held-snapshot")
                    .put("for", Math.round(twin.seen().heldSeconds()) + "s");
        }
        if (!twin.load().schema().equals("public")) {
            root.putObject("target").put("schema", twin.load().schema().replace("${", "$${"));
        }
        return "# A twin that 'pgsoak capture' wrote. README.md says what was measured, and what was guessed.\n"
                + "# A script's weight is how often the source ran it during the capture.\n" + Yaml.write(root);
    }

    private void write(Map<String, String> files) {
        try {
            Files.createDirectories(folder.resolve("scripts"));
            for (Map.Entry<String, String> file : files.entrySet()) {
                Files.writeString(folder.resolve(file.getKey()), file.getValue(), StandardOpenOption.CREATE_NEW);
            }
        } catch (IOException e) {
            throw SoakException.unable(cannotWrite(e), "Free some space, and capture again.");
        }
    }

    private String cannotWrite(IOException error) {
        return "Cannot write " + Format.quote(folder.toString()) + ": " + FileErrors.reason(error) + ".";
    }
}
