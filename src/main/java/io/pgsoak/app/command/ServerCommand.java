package io.pgsoak.app.command;

import io.pgsoak.app.Exit;
import io.pgsoak.app.Station;
import io.pgsoak.config.Config;
import io.pgsoak.model.Run;
import io.pgsoak.render.SummaryText;
import io.pgsoak.report.Summary;
import io.pgsoak.run.Soak;
import io.pgsoak.run.Stop;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

/** {@code pgsoak server}. */
@Command(
        name = "server",
        header = "Run as a daemon: do the soak, and keep serving HTTP afterwards.",
        description =
                "Resumes the unfinished run, or else starts the configured one, unless that has already finished. SIGTERM or Ctrl-C ends the daemon and leaves its run to be resumed.",
        footer = {"%nExample:", "  pgsoak server config.yml --duration 7d"})
public final class ServerCommand extends SoakCommand {
    private static final Logger LOG = LoggerFactory.getLogger(ServerCommand.class);

    @Override
    int execute(Config config) throws InterruptedException {
        Stop stop = Exit.onSignal();
        try (Station station = new Station(config, stop, Soak.OnStop.LEAVE_TO_RESUME)) {
            Optional<Soak> soak = Soak.due(config, station.context());
            if (soak.isPresent()) {
                announce(soak.get().execute(station::awaitHttp));
            } else {
                station.awaitHttp();
            }
            stop.await();
        } catch (Stop.Stopped e) {
            LOG.info("Stopped before the load began.");
        }
        return Exit.DONE;
    }

    private void announce(Summary summary) {
        if (summary.state() == Run.State.RUNNING) {
            LOG.info("Run {} is left unfinished. 'pgsoak server' resumes it.", summary.id());
        } else {
            LOG.info(
                    "Run {} is {}. Its history is served until pgsoak is stopped.",
                    summary.id(),
                    summary.verdict().label());
            print(summary, () -> SummaryText.render(summary));
        }
    }
}
