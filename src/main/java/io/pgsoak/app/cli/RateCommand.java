package io.pgsoak.app.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code pgsoak rate}. */
@Command(
        name = "rate",
        header = "Change the rate of the run that is going on.",
        description = "It holds for the rest of the run, also after a restart.",
        footer = {"%nExample:", "  pgsoak rate 1500 --data-dir /var/lib/pgsoak"})
final class RateCommand extends ControlCommand {
    @Parameters(paramLabel = "TPS", description = "Transactions a second, or max for as fast as the server goes.")
    private String rate = "";

    RateCommand() {
        super("/runs/latest/rate");
    }

    @Override
    void fill(ObjectNode body) {
        body.put("rate", rate(rate));
    }
}
