package io.pgsoak.app.cli;

import picocli.CommandLine.Command;

/** {@code pgsoak pause}. */
@Command(
        name = "pause",
        header = "Hold the load of the run that is going on.",
        description = "'pgsoak resume' lets it go on.",
        footer = {"%nExample:", "  pgsoak pause --data-dir /var/lib/pgsoak"})
final class PauseCommand extends ControlCommand {
    PauseCommand() {
        super("/runs/latest/pause");
    }
}
