package io.pgsoak.app.cli;

import io.pgsoak.app.Exit;
import io.pgsoak.config.Durations;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.Uptime;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.run.datadir.RetentionService;
import io.pgsoak.run.datadir.RunDeleter;
import io.pgsoak.store.Expiry;
import io.pgsoak.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pgsoak delete}. */
@Command(
        name = "delete",
        header = "Delete runs, with their history and reports.",
        description = "It works beside a daemon, and never deletes a run that is going on. The target is not touched.",
        footer = {"%nExamples:", "  pgsoak delete 20260131-093000", "  pgsoak delete --older-than 30d"})
final class DeleteCommand extends HistoryCommand {
    @Parameters(arity = "0..*", paramLabel = "RUN", description = "Ids from 'pgsoak runs'.")
    private List<String> ids = new ArrayList<>();

    @Option(
            names = "--older-than",
            paramLabel = "TIME",
            order = 1,
            description = "Delete every run that ended longer ago than this, such as 30d.")
    private @Nullable String olderThan;

    /** What was deleted. */
    record Result(List<String> deleted) {}

    @Override
    int execute(DataDir dataDir, Optional<Store> readable) {
        if (ids.isEmpty() == (olderThan == null)) {
            throw SoakException.badInput(
                    ids.isEmpty() ? "No run is named." : "Both runs and --older-than are given.",
                    "Give either ids from 'pgsoak runs', or an age such as --older-than 30d.");
        }
        Optional<Duration> limit = Optional.ofNullable(olderThan).map(DeleteCommand::parse);
        if (readable.isEmpty() && !ids.isEmpty()) {
            throw RunDeleter.unknown(ids.get(0), place(dataDir));
        }
        List<String> deleted = readable.isEmpty() ? List.of() : delete(dataDir, limit);
        print(
                new Result(deleted),
                () -> deleted.isEmpty()
                        ? "No run in " + place(dataDir) + " ended that long ago.\n"
                        : deleted.stream()
                                .map(id -> "Deleted run " + id + ".\n")
                                .collect(Collectors.joining()));
        return Exit.DONE;
    }

    private List<String> delete(DataDir dataDir, Optional<Duration> limit) {
        Store store = Store.open(storeConfig(), dataDir.history());
        RunDeleter deletion = new RunDeleter(store, dataDir);
        List<String> deleted = limit.map(age -> deletion.olderThan(age, Uptime.now(), Instant.now()))
                .orElseGet(() -> deletion.named(ids));
        try (Expiry expiry = store.expiry(dataDir.owner().isPresent() ? RetentionService::pause : () -> {})) {
            expiry.tidy();
        }
        return deleted;
    }

    private static Duration parse(String age) {
        return Durations.parse(age)
                .orElseThrow(() -> SoakException.badInput(
                        "--older-than cannot be " + Format.quote(age) + ".",
                        "It must be a duration with its unit, such as 12h or 30d."));
    }
}
