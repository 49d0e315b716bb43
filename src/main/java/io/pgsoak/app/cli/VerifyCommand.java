package io.pgsoak.app.cli;

import io.pgsoak.app.Exit;
import io.pgsoak.config.Config;
import io.pgsoak.load.Dataset;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.ConsistencyView;
import io.pgsoak.report.text.ConsistencyText;
import io.pgsoak.run.datadir.DataDir;
import java.util.Optional;
import picocli.CommandLine.Command;

/** {@code pgsoak verify}. */
@Command(
        name = "verify",
        header = "Check that the workload's data is consistent.",
        description =
                "Checks TPC-C's consistency conditions, and shows a row that breaks each one that fails. It changes nothing, and may run beside a soak, except on Citus.",
        footer = {"%nExample:", "  pgsoak verify --url postgres://me@db1/test"})
final class VerifyCommand extends DataCommand {
    @Override
    Result work(Config config, Dataset dataset) throws InterruptedException {
        ConsistencyView view = ConsistencyView.of(dataset.verify());
        return new Result(view, ConsistencyText.render(view), view.consistent() ? Exit.DONE : Exit.BAD_ANSWER);
    }

    @Override
    Optional<Result> withoutServer(DataDir dataDir) {
        throw SoakException.unable(
                "There is no private server in " + dataDir + ", and so no data to check.",
                "Give the --url or --data-dir that the data was loaded with, or run 'pgsoak load' first.");
    }

    @Override
    boolean onlyReads() {
        return true;
    }
}
