package io.pgsoak.app.cli;

import io.pgsoak.app.Exit;
import io.pgsoak.app.PgsoakApplication;
import io.pgsoak.config.Config;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Summary;
import io.pgsoak.report.text.SummaryText;
import io.pgsoak.run.RunSelector;
import io.pgsoak.run.SoakRun;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.store.Store;
import java.nio.file.Files;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code pgsoak run}. */
@Command(
        name = "run",
        header = "Run one soak in the foreground, and print the verdict.",
        description =
                "Loads the data if it is absent, drives the load, samples the server and serves HTTP meanwhile, checks the data, and prints a summary. Ctrl-C ends the run early, with its summary.",
        footer = {
            "%nExamples:",
            "  pgsoak run --duration 2m",
            "  pgsoak run --rate 200 --set limits.maxP99=50ms --fail-fast --junit junit.xml",
            "  pgsoak run --url postgres://me@db1/test --warehouses 50 --clients 32 --rate 2000 --duration 10m"
        })
final class RunCommand extends SoakCommand {
    @Option(
            names = "--resume",
            order = 10,
            description = "Go on with the unfinished run on this target, with the load that it began with.")
    private boolean resume;

    @Option(
            names = "--check",
            order = 11,
            description = "Only make the checks of 'pgsoak doctor', which also say what workload.age takes.")
    private boolean check;

    @Mixin
    private GateOptions gate = new GateOptions();

    @Override
    protected int execute(Config config) throws InterruptedException {
        if (check) {
            gate.refuseWith("--check");
            return DoctorCommand.examine(this, config);
        }
        gate.begin(new DataDir(config.dataDir()));
        if (resume && config.store().url() == null && Files.notExists(new DataDir(config.dataDir()).history())) {
            throw nothingToResume(config);
        }
        Summary summary;
        try (PgsoakApplication application = PgsoakApplication.start(config, Exit.onSignal())) {
            SoakRun soak = resume
                    ? RunSelector.unfinished(config, application.context()).orElseThrow(() -> nothingToResume(config))
                    : SoakRun.fresh(config, application.context());
            summary = soak.execute(application::awaitHttp);
        }
        print(summary, () -> "\n" + SummaryText.render(summary));
        return gate.finish(summary);
    }

    private static SoakException nothingToResume(Config config) {
        return SoakException.badInput(
                "There is no unfinished run on this target in "
                        + Store.place(config.store(), new DataDir(config.dataDir())) + ".",
                "Give the --data-dir and the --url that it had. 'pgsoak runs' lists the runs.");
    }
}
