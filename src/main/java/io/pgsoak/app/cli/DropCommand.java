package io.pgsoak.app.cli;

import io.pgsoak.app.Exit;
import io.pgsoak.config.Config;
import io.pgsoak.load.Dataset;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.run.schedule.UndoLog;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;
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
        DataDir dataDir = new DataDir(config.dataDir());
        // A stored undo may name the tables. While another pgsoak runs there, it is that one's to do.
        if (dataDir.owner().isEmpty()) {
            for (UndoLog.Attempt attempt :
                    new UndoLog(dataDir.undos(), dataset.database(), config.target()).attemptAll()) {
                if (attempt.failed()) {
                    throw SoakException.unable(attempt.text(), attempt.hint());
                }
                LoggerFactory.getLogger(DropCommand.class).warn(attempt.text());
            }
        }
        Dataset.Dropped dropped = dataset.drop();
        String schema = config.target().schema() + " of " + config.target().place();
        if (dropped.tables().isEmpty()
                && dropped.routines().isEmpty()
                && dropped.others().isEmpty()
                && !dropped.schema()) {
            return new Result(dropped, "Schema " + schema + " holds nothing that pgsoak created.\n", Exit.DONE);
        }
        return new Result(
                dropped,
                "Dropped " + Format.count(dropped.tables().size(), "table") + " and "
                        + Format.count(dropped.routines().size(), "routine")
                        + (dropped.others().isEmpty()
                                ? ""
                                : ", with " + Format.count(dropped.others().size(), "other object") + ",")
                        + " from schema " + schema
                        + (dropped.schema() ? ", and the schema itself.\n" : ", which stays.\n"),
                Exit.DONE);
    }

    @Override
    Optional<Result> withoutServer(DataDir dataDir) {
        return Optional.of(new Result(
                new Dataset.Dropped(List.of(), List.of(), List.of(), false),
                "There is no private server in " + dataDir + ", and so nothing to drop.\n",
                Exit.DONE));
    }
}
