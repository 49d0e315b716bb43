package io.pgsoak.app.cli;

import picocli.CommandLine.Command;

/** {@code pgsoak stop}. */
@Command(
        name = "stop",
        header = "End the run that is going on, for good.",
        description =
                "Its data is checked and its report written. It also ends the loading of data, and cuts a check short. A server goes on serving, and does not repeat the run.",
        footer = {"%nExample:", "  pgsoak stop --data-dir /var/lib/pgsoak"})
final class StopCommand extends ControlCommand {
    StopCommand() {
        super("/runs/latest/stop");
    }
}
