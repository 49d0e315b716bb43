package io.pgsoak.run.doctor;

import io.pgsoak.model.Format;

/** Whether the clients, the upkeep and the samplers can all connect. */
final class FreeConnections implements DoctorCheck {
    @Override
    public String name() {
        return "connections";
    }

    @Override
    public CheckResult examine(CheckContext context) {
        RunRequirements demand = context.demand();
        CheckContext.Answer limit = context.ask("connections");
        if (!demand.onlyWatches() && context.hasOtherEndpoints()) {
            return CheckResult.unknown(
                    "The clients connect to other entry points than the target.",
                    "Check that those have room for " + Format.count(demand.clients() + demand.upkeep(), "connection")
                            + ".");
        }
        long theirs = limit.whole("theirs");
        long taken = theirs + limit.whole("ours");
        long most = limit.whole("most");
        String parts = demand.onlyWatches()
                ? ""
                : " (" + Format.count(demand.clients(), "client") + ", " + demand.upkeep() + " for upkeep and "
                        + demand.others() + " to watch)";
        String text =
                "The run needs up to " + demand.connections() + " connections" + parts + ". By " + limit.text("name")
                        + " this role may have " + most + ", of which " + Math.max(0, most - taken) + " are free.";
        String fix = (demand.onlyWatches() ? "End" : "Use fewer clients, end") + " other sessions, or "
                + limit.text("fix") + ".";
        if (most - theirs < demand.fewestConnections()) {
            return CheckResult.blocker(text, fix);
        }
        return most - taken < demand.connections() ? CheckResult.warning(text, fix) : CheckResult.ok(text);
    }
}
