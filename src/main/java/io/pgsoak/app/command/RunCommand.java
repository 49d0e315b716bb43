package io.pgsoak.app.command;

import io.pgsoak.app.Exit;
import io.pgsoak.app.Station;
import io.pgsoak.config.Config;
import io.pgsoak.render.SummaryText;
import io.pgsoak.report.Summary;
import io.pgsoak.run.Soak;
import picocli.CommandLine.Command;

/** {@code pgsoak run}. */
@Command(
        name = "run",
        header = "Run one soak in the foreground, and print the verdict.",
        description =
                "Loads the data if it is absent, drives the load, samples the server and serves HTTP meanwhile, checks the data, and prints a summary. Ctrl-C ends the run early, with its summary.",
        footer = {
            "%nExamples:",
            "  pgsoak run --duration 2m",
            "  pgsoak run --url postgres://me@db1/test --warehouses 50 --clients 32 --rate 2000 --duration 3d"
        })
public final class RunCommand extends SoakCommand {
    @Override
    int execute(Config config) throws InterruptedException {
        Summary summary;
        try (Station station = new Station(config, Exit.onSignal(), Soak.OnStop.END)) {
            summary = Soak.fresh(config, station.context()).execute(station::awaitHttp);
        }
        print(summary, () -> "\n" + SummaryText.render(summary));
        return Exit.of(summary);
    }
}
