package io.pgsoak.doctor.server;

import io.pgsoak.doctor.Check;
import io.pgsoak.doctor.Demand;
import io.pgsoak.doctor.Opinion;
import io.pgsoak.doctor.Patient;
import io.pgsoak.model.Words;

/** Whether the clients, the upkeep and the samplers can all connect. */
public final class FreeConnections implements Check {
    @Override
    public String name() {
        return "connections";
    }

    @Override
    public Opinion examine(Patient patient) {
        Demand demand = patient.demand();
        Patient.Answer limit = patient.ask("connections");
        if (!demand.onlyWatches() && patient.hasOtherEntrances()) {
            return Opinion.unknown(
                    "The clients connect to other entry points than the target.",
                    "Check that those have room for " + Words.count(demand.clients() + demand.upkeep(), "connection")
                            + ".");
        }
        long theirs = limit.whole("theirs");
        long taken = theirs + limit.whole("ours");
        long most = limit.whole("most");
        String parts = demand.onlyWatches()
                ? ""
                : " (" + Words.count(demand.clients(), "client") + ", " + demand.upkeep() + " for upkeep and "
                        + demand.others() + " to watch)";
        String text =
                "The run needs up to " + demand.connections() + " connections" + parts + ". By " + limit.text("name")
                        + " this role may have " + most + ", of which " + Math.max(0, most - taken) + " are free.";
        String fix = (demand.onlyWatches() ? "End" : "Use fewer clients, end") + " other sessions, or "
                + limit.text("fix") + ".";
        if (most - theirs < demand.fewestConnections()) {
            return Opinion.blocker(text, fix);
        }
        return most - taken < demand.connections() ? Opinion.warning(text, fix) : Opinion.ok(text);
    }
}
