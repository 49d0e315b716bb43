package io.pgsoak.app.cli;

import io.pgsoak.app.Exit;
import io.pgsoak.config.Config;
import io.pgsoak.load.Dataset;
import io.pgsoak.model.Format;
import io.pgsoak.run.datadir.DataDir;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;

/** {@code pgsoak drop}. */
@Command(
        name = "drop",
        header = "Remove the tables and routines that pgsoak created.",
        description =
                "Nothing else is removed: not your objects in the same schema, and not the history of runs. The schema goes too if pgsoak created it and it is then empty.",
        footer = {"%nExample:", "  pgsoak drop --url postgres://me@db1/test"})
final class DropCommand extends DataCommand {
    @Override
    Result work(Config config, Dataset dataset) {
        Dataset.Dropped dropped = dataset.drop();
        String schema = config.target().schema() + " of " + config.target().place();
        if (dropped.tables().isEmpty() && dropped.routines().isEmpty() && !dropped.schema()) {
            return new Result(dropped, "Schema " + schema + " holds nothing that pgsoak created.\n", Exit.DONE);
        }
        return new Result(
                dropped,
                "Dropped " + Format.count(dropped.tables().size(), "table") + " and "
                        + Format.count(dropped.routines().size(), "routine") + " from schema " + schema
                        + (dropped.schema() ? ", and the schema itself.\n" : ", which stays.\n"),
                Exit.DONE);
    }

    @Override
    Optional<Result> withoutServer(DataDir dataDir) {
        return Optional.of(new Result(
                new Dataset.Dropped(List.of(), List.of(), false),
                "There is no private server in " + dataDir + ", and so nothing to drop.\n",
                Exit.DONE));
    }
}
