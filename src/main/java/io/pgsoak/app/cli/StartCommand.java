package io.pgsoak.app.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code pgsoak start}. */
@Command(
        name = "start",
        header = "Start the configured run in a server that is idle.",
        description = "It returns once the target has answered. The run begins when its data is loaded.",
        footer = {"%nExample:", "  pgsoak start --duration 3d --rate 2000 --data-dir /var/lib/pgsoak"})
final class StartCommand extends ControlCommand {
    @Option(names = "--clients", paramLabel = "N", order = 1, description = "Connections that carry load.")
    private @Nullable String clients;

    @Option(names = "--rate", paramLabel = "TPS", order = 2, description = "Transactions a second, or max.")
    private @Nullable String rate;

    @Option(names = "--duration", paramLabel = "TIME", order = 3, description = "Such as 10m, 7d or forever.")
    private @Nullable String duration;

    @Option(
            names = "--label",
            paramLabel = "TEXT",
            order = 4,
            description = "What to call the run in lists and reports.")
    private @Nullable String label;

    StartCommand() {
        super("/runs");
    }

    @Override
    void fill(ObjectNode body) {
        if (clients != null) {
            body.put("clients", clients);
        }
        if (rate != null) {
            body.put("rate", rate(rate));
        }
        if (duration != null) {
            body.put("duration", duration);
        }
        if (label != null) {
            body.put(Config.LABEL, label);
        }
    }
}
