package io.pgsoak.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.app.Console;
import io.pgsoak.app.Defaults;
import io.pgsoak.config.Config;
import io.pgsoak.config.ConfigTree;
import io.pgsoak.config.othertools.ConfigFiles;
import io.pgsoak.config.othertools.ImportedConfig;
import io.pgsoak.load.Workloads;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.postgres.ClientFiles;
import io.pgsoak.report.Json;
import io.pgsoak.run.schedule.ActionScheduler;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The options of every command, and the configuration that they make. */
final class CommonOptions {
    private static final Logger LOG = LoggerFactory.getLogger(CommonOptions.class);
    private static final int MAX_NAMED = 20;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            order = 20,
            description = "Where history, reports and the private server live. Default: var.")
    private @Nullable String dataDir;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            order = 21,
            description = "Override any key, such as target.schema=soak. Repeatable.")
    private List<String> assignments = new ArrayList<>();

    @Option(names = "--json", order = 22, description = "Print one JSON document on standard output.")
    private boolean json;

    private final Map<String, byte[]> contents = new HashMap<>();

    /** The defaults, then the file, then {@code --set}, then the flags. */
    Config load(@Nullable String file, Map<String, String> flags) {
        return load(Defaults.tree(), file, flags, CommonOptions::mentionUnused);
    }

    /** Also takes who is told what became of another tool's file, once the result is known to be good. */
    Config load(
            ObjectNode defaults,
            @Nullable String file,
            Map<String, String> flags,
            Consumer<ImportedConfig> translated) {
        ConfigTree tree = new ConfigTree(defaults, System.getenv(), CommonOptions::secret);
        Optional<ImportedConfig> translation = add(tree, file);
        assignments.forEach(tree::addAssignment);
        JsonNode base = tree.merged().path(Config.EXPERIMENT).path("config");
        if (base.isTextual()) {
            // It goes below all that has been read, and that had to be read to find it.
            tree = new ConfigTree(defaults, System.getenv(), CommonOptions::secret);
            translation = add(
                    tree,
                    Path.of(requireNonNullElse(file, ""))
                            .resolveSibling(base.asText())
                            .toString());
            add(tree, file);
            assignments.forEach(tree::addAssignment);
        }
        flags.forEach(tree::set);
        if (dataDir != null) {
            tree.set("dataDir", dataDir);
        }
        Config config = new Config(tree.merged(), ClientFiles.environment(System.getenv()));
        Workloads.of(config);
        ActionScheduler.check(config);
        Duration duration = config.load().duration();
        if (duration != null && config.schedule().lastStart().compareTo(duration) >= 0) {
            LOG.warn(
                    "A line of the schedule begins at {}, and the load ends at {}.",
                    Format.duration(config.schedule().lastStart()),
                    Format.duration(duration));
        }
        translation.ifPresent(translated);
        return config;
    }

    private Optional<ImportedConfig> add(ConfigTree tree, @Nullable String file) {
        if (file == null) {
            return Optional.empty();
        }
        Optional<ImportedConfig> translation = ConfigFiles.add(tree, Format.oneLine(file), read(file));
        tree.resolvePaths(path ->
                Path.of(file).toAbsolutePath().normalize().resolveSibling(path).toString());
        return translation;
    }

    /** One line of the log. */
    static void mentionUnused(ImportedConfig translation) {
        List<String> unused = translation.unused();
        if (!unused.isEmpty()) {
            LOG.info(
                    "These settings of {} have no effect: {}{}. 'pgsoak check' shows what the others come to.",
                    translation.tool(),
                    String.join(", ", unused.subList(0, Math.min(MAX_NAMED, unused.size()))),
                    unused.size() > MAX_NAMED ? " and " + (unused.size() - MAX_NAMED) + " more" : "");
        }
    }

    void removeAssignments(Predicate<String> taken) {
        assignments = assignments.stream().filter(taken.negate()).toList();
    }

    boolean isJson() {
        return json;
    }

    /** Prints a result in the form that was asked for. */
    void print(Object value, Supplier<String> text) {
        Console.INSTANCE.result(json ? Json.write(value) : text.get());
    }

    /** Under systemd, a relative path names one of the unit's credentials. */
    private static String secret(String name) {
        Path file = Path.of(System.getenv().getOrDefault("CREDENTIALS_DIRECTORY", ""))
                .resolve(name);
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(ConfigTree.MAX_FILE_BYTES), UTF_8).replaceFirst("\\r?\\n\\z", "");
        } catch (IOException e) {
            throw SoakException.badInput(
                    "Cannot read " + file + ", which a ${file:...} names: " + FileErrors.reason(e) + ".",
                    "Check the path. Under systemd, name a credential that the unit loads.");
        }
    }

    /** A pipe can be read only once, so what was read is kept. */
    private byte[] read(String file) {
        return contents.computeIfAbsent(file, CommonOptions::readOnce);
    }

    private static byte[] readOnce(String file) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            return in.readNBytes(ConfigTree.MAX_FILE_BYTES + 1);
        } catch (IOException e) {
            boolean url = file.contains("://") || file.contains("=");
            throw SoakException.badInput(
                    "Cannot read the configuration " + Format.oneLine(Secrets.mask(file)) + ": " + FileErrors.reason(e)
                            + ".",
                    url
                            ? "A connection string goes after --url, and a setting after --set."
                            : "Check the path, or leave it out to use the defaults.");
        }
    }
}
