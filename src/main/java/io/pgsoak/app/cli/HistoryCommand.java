package io.pgsoak.app.cli;

import static java.util.Objects.requireNonNull;

import io.pgsoak.app.Console;
import io.pgsoak.config.Config;
import io.pgsoak.config.StoreConfig;
import io.pgsoak.model.Format;
import io.pgsoak.model.Run;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.store.Store;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that reads the history. It takes no lock, so it works beside a run. */
abstract class HistoryCommand implements Callable<Integer> {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            order = 19,
            description = "Take the data directory and store.url from this configuration.")
    private @Nullable String file;

    @Mixin
    private CommonOptions common = new CommonOptions();

    private @Nullable StoreConfig storeConfig;

    abstract int execute(DataDir dataDir, Optional<Store> store);

    /** Work that must be done even if the history cannot be opened. */
    void beforeOpening(DataDir dataDir) {}

    /** Whether it takes a {@code --set} for itself, which is then no part of the configuration. */
    boolean takes(String assignment) {
        return false;
    }

    @Override
    public final Integer call() {
        common.removeAssignments(this::takes);
        Config config = common.load(file, Map.of());
        storeConfig = config.store();
        DataDir dataDir = new DataDir(config.dataDir());
        beforeOpening(dataDir);
        return execute(dataDir, Store.openIfPresent(storeConfig, dataDir.history()));
    }

    final StoreConfig storeConfig() {
        return requireNonNull(storeConfig);
    }

    /** Where the history is, for messages. */
    final String place(DataDir dataDir) {
        return Store.place(storeConfig(), dataDir);
    }

    /** The store cannot tell a run that goes on from one whose pgsoak was killed. */
    static void warnIfOrphaned(String id, Run.State state, DataDir dataDir, Optional<Store> store) {
        if (state == Run.State.RUNNING
                && dataDir.owner().isEmpty()
                && store.filter(Store::isClaimed).isEmpty()) {
            Console.INSTANCE.error(
                    "Run " + id + " is unfinished, but no pgsoak is driving it.", "'pgsoak server' resumes it.");
        }
    }

    final SoakException noSuchRun(String id, DataDir dataDir) {
        return id.equals(Store.LATEST)
                ? SoakException.badInput(
                        "There are no runs in " + place(dataDir) + ".",
                        "Start one with 'pgsoak run', or give the --data-dir that was used.")
                : SoakException.badInput(
                        "There is no run " + Format.quote(Secrets.mask(id)) + " in " + place(dataDir) + ".",
                        "'pgsoak runs' lists them.");
    }

    final void print(Object value, Supplier<String> text) {
        common.print(value, text);
    }
}
