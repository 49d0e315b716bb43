package io.pgsoak.app.cli;

import picocli.CommandLine.Command;

/** {@code pgsoak resume}. */
@Command(
        name = "resume",
        header = "Let a paused run go on.",
        description = "For a run whose pgsoak has ended, use 'pgsoak server' or 'pgsoak run --resume'.",
        footer = {"%nExample:", "  pgsoak resume --data-dir /var/lib/pgsoak"})
final class ResumeCommand extends ControlCommand {
    ResumeCommand() {
        super("/runs/latest/resume");
    }
}
