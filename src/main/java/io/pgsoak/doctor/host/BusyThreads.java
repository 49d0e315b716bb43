package io.pgsoak.doctor.host;

import io.pgsoak.doctor.Check;
import io.pgsoak.doctor.Opinion;
import io.pgsoak.doctor.Patient;
import io.pgsoak.model.Words;
import java.io.IOException;
import java.util.Optional;

/** With more busy threads than cores, latency is mostly waiting for a core. */
public final class BusyThreads implements Check {
    @Override
    public String name() {
        return "cores";
    }

    @Override
    public Opinion examine(Patient patient) throws IOException {
        int cores = patient.host().cores();
        int clients = patient.demand().clients();
        boolean local = patient.local().isPresent();
        boolean flatOut = clients > 0
                && patient.config().load().rate() == null
                && !patient.demand().thinks();
        // A client waits while its backend works, so the two make one busy thread.
        if (local && flatOut && patient.config().scale().drivers() == 0 && clients > cores) {
            return Opinion.warning(
                    clients + " clients run flat out on " + Words.count(cores, "core")
                            + " that pgsoak shares with the server, so they will wait for each other.",
                    "Use --clients " + cores + " or set a --rate, or drive the server from another host.");
        }
        Optional<Double> load = patient.host().value("proc/loadavg", "").map(Double::valueOf);
        if (clients > 0 && load.isPresent() && load.get() > cores) {
            return Opinion.warning(
                    "This host already has " + Words.number(load.get()) + " busy threads on "
                            + Words.count(cores, "core") + ", which will show as variation.",
                    "Stop the other work, or use a quieter host.");
        }
        if (flatOut && (!local || clients > cores)) {
            return Opinion.unknown(
                    "The server's cores cannot be counted from here.",
                    "Check that it has about " + clients + ", or set a --rate.");
        }
        return Opinion.ok(flatOut ? "Each client has a core." : "The run does not by itself keep every core busy.");
    }
}
