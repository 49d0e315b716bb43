package io.pgsoak.experiment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.pgsoak.config.Config;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.workload.Schema;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Texts;
import io.pgsoak.os.PrivateFiles;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.server.ServerFiles;
import io.pgsoak.run.Target;
import io.pgsoak.run.datadir.DataDir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each step the data that it is to begin with. Fresh data on the private server is a copy of a server that was loaded
 * once; on a user's server it is dropped and loaded again, from the same seed.
 */
final class StepDataProvider {
    private static final Logger LOG = LoggerFactory.getLogger(StepDataProvider.class);

    private static final String SERVERS = "servers";

    /** A template is thrown away if its load is cut short, and the less WAL it has, the less there is to copy. */
    private static final Map<String, JsonNode> FOR_LOADING = Map.of(
            "target.managed.settings.fsync", TextNode.valueOf("off"),
            "target.managed.settings.max_wal_size", TextNode.valueOf("128MB"),
            "target.managed.settings.min_wal_size", TextNode.valueOf("32MB"));

    private final DataDir dataDir;
    private final ExperimentState experimentState;
    private final Dataset.Progress progress;
    private final Path servers;
    /** The template whose load was begun and has not succeeded. */
    private @Nullable Path halfLoaded;

    StepDataProvider(DataDir dataDir, ExperimentState experimentState, Dataset.Progress progress) {
        this.dataDir = dataDir;
        this.experimentState = experimentState;
        this.progress = progress;
        this.servers = experimentState.directory().resolve(SERVERS);
    }

    /** The data directory as a step sees it, which may have a private server of its own. */
    DataDir home(PlannedRun step) {
        return isCopy(step) ? dataDir.withPrivateServer(servers.resolve("step")) : dataDir;
    }

    /** Where a step's private server is yet to be made, or is to be found. */
    Path destination(PlannedRun step) {
        return isCopy(step) ? servers.resolve("new") : dataDir.privateServer();
    }

    /** Refuses to go on if fresh data would take the place of some that the user has loaded. */
    void requireRoom(PlannedRun step, Database database) {
        Config config = step.config();
        if (step.start() == PlannedRun.Start.FRESH
                && !experimentState.owns(place(config))
                && dataset(config, database).exists()) {
            throw SoakException.badInput(
                    "Each step is to begin with fresh data, which would replace what is loaded in " + place(config)
                            + ".",
                    "Remove that with 'pgsoak drop --url URL', choose another target.schema, or use it as it is with --set experiment.data=same.");
        }
    }

    void provide(PlannedRun step) throws InterruptedException {
        Config config = step.config();
        if (isCopy(step)) {
            copy(config, home(step).privateServer());
        } else if (step.start() != PlannedRun.Start.SAME) {
            try (Target target = Target.open(config, dataDir, false)) {
                target.explaining(() -> {
                    renew(step, target.database());
                    return step;
                });
            }
        }
    }

    /** Loads the data that the copies for a step are made from, unless that is done. */
    void loadTemplate(PlannedRun step) throws InterruptedException {
        template(step.config());
    }

    /** A fresh copy for one of several cells whose servers are up together. */
    DataDir provideCell(PlannedRun step, int cell) throws InterruptedException {
        copy(step.config(), cell(cell));
        return dataDir.withPrivateServer(cell(cell));
    }

    void removeCells(int count) throws InterruptedException {
        for (int cell = 0; cell < count; cell++) {
            ServerFiles.remove(cell(cell));
        }
    }

    private Path cell(int cell) {
        return servers.resolve("cell-" + cell);
    }

    private void copy(Config config, Path copy) throws InterruptedException {
        Path template = template(config);
        ServerFiles.remove(copy);
        ServerFiles.copy(template, copy);
        ServerFiles.flush(copy);
    }

    /** Keeps the logs of a step's own server, removes the server, and returns a message with the logs' new place in it. */
    String clear(PlannedRun step, int number, String message) throws InterruptedException {
        if (!isCopy(step)) {
            return message;
        }
        Path logs = experimentState.directory().resolve("logs").resolve(Integer.toString(number));
        Path copy = home(step).privateServer();
        boolean kept = ServerFiles.copyLogs(requireNonNullElse(halfLoaded, copy), logs);
        halfLoaded = null;
        ServerFiles.remove(copy);
        return kept
                ? message.replaceFirst(
                        "Its logs? (are|in) .*", Matcher.quoteReplacement("Its logs are in " + logs + "."))
                : message;
    }

    /** Removes all that was made for the steps. */
    void clearAll(List<PlannedRun> steps) throws InterruptedException {
        for (PlannedRun step : steps) {
            ConnectionString url = step.config().target().url();
            if (url != null && experimentState.owns(place(step.config()))) {
                try {
                    dataset(step.config(), new Database(url)).drop();
                    experimentState.disown(place(step.config()));
                } catch (SoakException e) {
                    LOG.warn("{} 'pgsoak drop --url URL' removes the data later.", e.problem());
                    break;
                }
            }
        }
        removeServers(experimentState.directory());
    }

    /** Takes an experiment's directory. */
    static void removeServers(Path experiment) throws InterruptedException {
        Path servers = experiment.resolve(SERVERS);
        if (!Files.isDirectory(servers)) {
            return;
        }
        try {
            for (Path server : PrivateFiles.list(servers)) {
                ServerFiles.remove(server);
            }
            Files.delete(servers);
        } catch (IOException e) {
            throw ExperimentState.unusable(servers, e);
        }
    }

    private void renew(PlannedRun step, Database database) throws InterruptedException {
        Dataset dataset = dataset(step.config(), database);
        if (step.start() == PlannedRun.Start.FRESH) {
            requireRoom(step, database);
            experimentState.own(place(step.config()));
            dataset.drop();
        }
        dataset.prepare(experimentState.seed(), progress);
        if (step.start() == PlannedRun.Start.COMPACTED) {
            LOG.info("Rebuilding the tables with VACUUM FULL.");
            dataset.compact();
        }
    }

    private Path template(Config config) throws InterruptedException {
        String name = "data-" + Texts.sha256(identity(config)).substring(0, 12);
        Path template = servers.resolve(name);
        Path mark = servers.resolve(name + ".loaded");
        if (Files.exists(mark)) {
            return template;
        }
        try {
            halfLoaded = template;
            ServerFiles.remove(template);
            ServerFiles.createParent(template);
            try (Target target = Target.open(config.with(FOR_LOADING), dataDir.withPrivateServer(template), false)) {
                target.explaining(() -> dataset(config, target.database()).prepare(experimentState.seed(), progress));
            }
            ServerFiles.removeLogs(template);
            ServerFiles.flush(template);
            Files.createFile(mark);
            halfLoaded = null;
            return template;
        } catch (IOException e) {
            throw ExperimentState.unusable(template, e);
        }
    }

    /** What makes one loaded server differ from another. Of the settings, only the defaults for new tables do. */
    private static String identity(Config config) {
        Schema data = Workloads.withData(config).schema();
        ObjectNode all = config.masked();
        ObjectNode managed = all.withObject("/target/managed");
        managed.remove("memory");
        managed.withObjectProperty("settings")
                .properties()
                .removeIf(setting -> !setting.getKey().startsWith("default_t"));
        return String.join(
                "\n",
                data.type(),
                data.size(),
                config.target().schema(),
                managed.toString(),
                all.at("/workload/setup").toString());
    }

    private static boolean isCopy(PlannedRun step) {
        return step.start() == PlannedRun.Start.FRESH && step.config().target().url() == null;
    }

    private static Dataset dataset(Config config, Database database) {
        return new Dataset(database, config.target().schema(), Workloads.withData(config));
    }

    private static String place(Config config) {
        return "the schema " + Format.oneLine(config.target().schema()) + " of "
                + requireNonNull(config.target().url()).place();
    }
}
