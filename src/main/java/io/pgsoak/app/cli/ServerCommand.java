package io.pgsoak.app.cli;

import io.pgsoak.app.Daemon;
import io.pgsoak.app.Exit;
import io.pgsoak.config.Config;
import io.pgsoak.report.text.SummaryText;
import picocli.CommandLine.Command;

/** {@code pgsoak server}. */
@Command(
        name = "server",
        header = "Run as a daemon: do the soak, and keep serving HTTP afterwards.",
        description =
                "Resumes the unfinished run, or else starts the configured one, unless that has already been done. 'pgsoak start' then begins another. SIGTERM or Ctrl-C ends the daemon and leaves its run to be resumed.",
        footer = {"%nExample:", "  pgsoak server config.yml --duration 7d"})
final class ServerCommand extends SoakCommand {
    @Override
    protected int execute(Config config) throws InterruptedException {
        new Daemon(config, Exit.onSignal(), summary -> print(summary, () -> SummaryText.render(summary))).serve();
        return Exit.DONE;
    }
}
