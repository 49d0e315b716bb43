package io.pgsoak.app.cli;

import io.pgsoak.app.Exit;
import io.pgsoak.config.Config;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.run.datadir.RunMover;
import io.pgsoak.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pgsoak move}. */
@Command(
        name = "move",
        header = "Move runs between the data directory's history and store.url.",
        description =
                "Each run is copied in one transaction, compared with its copy, and only then deleted. No pgsoak may be doing runs in either store. Reports stay in the data directory.",
        footer = {
            "%nExamples:",
            "  pgsoak move --to postgres --config config.yml",
            "  pgsoak move 20260131-093000 --to sqlite --keep --set store.url=postgres://me@db2/history"
        })
final class MoveCommand implements Callable<Integer> {
    @Parameters(arity = "0..*", paramLabel = "RUN", description = "Ids from 'pgsoak runs'. Default: all.")
    private List<String> ids = new ArrayList<>();

    @Option(
            names = "--to",
            required = true,
            paramLabel = "STORE",
            order = 1,
            description = "postgres, which is store.url, or sqlite, which is the file in the data directory.")
    private String to = "";

    @Option(names = "--keep", order = 2, description = "Copy them, and delete nothing.")
    private boolean keep;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            order = 19,
            description = "Take store.url and the data directory from this configuration.")
    private @Nullable String file;

    @Mixin
    private CommonOptions common = new CommonOptions();

    /** The JSON of this command. */
    record Result(List<String> runs, String from, String to, boolean kept) {}

    @Override
    public Integer call() {
        if (!List.of("postgres", "sqlite").contains(to)) {
            throw SoakException.badInput(
                    "--to cannot be " + Format.quote(Secrets.mask(to)) + ".",
                    "It must be postgres or sqlite. The URL goes in store.url.");
        }
        Config config = common.load(file, Map.of());
        if (config.store().url() == null) {
            throw SoakException.badInput("store.url is not set.", "Give --config FILE, or --set store.url=URL.");
        }
        DataDir dataDir = new DataDir(config.dataDir());
        boolean up = to.equals("postgres");
        Store readable = (up
                        ? Store.openIfPresent(dataDir.history())
                        : Store.openIfPresent(config.store(), dataDir.history()))
                .orElseThrow(() -> SoakException.badInput(
                        "There is no history in " + (up ? dataDir : Store.place(config.store(), dataDir)) + ".",
                        "Check --data-dir, store.url and --to."));
        List<String> chosen = RunMover.choose(readable, ids);
        try (DataDir.Claim claim = dataDir.claim()) {
            Store embedded = Store.open(dataDir.history());
            Store shared = Store.open(config.store(), dataDir.history());
            RunMover mover = up ? new RunMover(embedded, shared) : new RunMover(shared, embedded);
            try (Store.Claim held = shared.claim()) {
                mover.execute(chosen, keep);
            }
            Result result = new Result(chosen, mover.from().place(), mover.to().place(), keep);
            common.print(
                    result,
                    () -> (keep ? "Copied " : "Moved ") + Format.count(chosen.size(), "run") + " from " + result.from
                            + " to " + result.to + ".\n");
        }
        return Exit.DONE;
    }
}
