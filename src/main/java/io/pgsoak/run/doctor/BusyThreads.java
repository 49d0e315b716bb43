package io.pgsoak.run.doctor;

import io.pgsoak.model.Format;
import java.io.IOException;
import java.util.Optional;

/** With more busy threads than cores, latency is mostly waiting for a core. */
final class BusyThreads implements DoctorCheck {
    @Override
    public String name() {
        return "cores";
    }

    @Override
    public CheckResult examine(CheckContext context) throws IOException {
        int cores = context.host().cores();
        int clients = context.demand().clients();
        boolean local = context.local().isPresent();
        boolean flatOut = clients > 0
                && context.config().load().rate() == null
                && !context.demand().thinks();
        // A client waits while its backend works, so the two make one busy thread.
        if (local && flatOut && context.config().scale().drivers() == 0 && clients > cores) {
            return CheckResult.warning(
                    clients + " clients run flat out on " + Format.count(cores, "core")
                            + " that pgsoak shares with the server, so they will wait for each other.",
                    "Use --clients " + cores + " or set a --rate, or drive the server from another host.");
        }
        Optional<Double> load = context.host().value("proc/loadavg", "").map(Double::valueOf);
        if (clients > 0 && load.isPresent() && load.get() > cores) {
            return CheckResult.warning(
                    "This host already has " + Format.number(load.get()) + " busy threads on "
                            + Format.count(cores, "core") + ", which will show as variation.",
                    "Stop the other work, or use a quieter host.");
        }
        if (flatOut && (!local || clients > cores)) {
            return CheckResult.unknown(
                    "The server's cores cannot be counted from here.",
                    "Check that it has about " + clients + ", or set a --rate.");
        }
        return CheckResult.ok(flatOut ? "Each client has a core." : "The run does not by itself keep every core busy.");
    }
}
