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
        RunRequirements requirements = context.demand();
        CheckContext.Answer limit = context.ask("connections");
        if (!requirements.onlyWatches() && context.hasOtherEndpoints()) {
            return CheckResult.unknown(
                    "The clients connect to other entry points than the target.",
                    "Check that those have room for "
                            + Format.count(requirements.clients() + requirements.upkeep(), "connection") + ".");
        }
        long theirs = limit.whole("theirs");
        long taken = theirs + limit.whole("ours");
        long most = limit.whole("most");
        String parts = requirements.onlyWatches()
                ? ""
                : " (" + Format.count(requirements.clients(), "client") + ", " + requirements.upkeep()
                        + " for upkeep and " + requirements.others() + " to watch)";
        String text = "The run needs up to " + requirements.connections() + " connections" + parts + ". By "
                + limit.text("name") + " this role may have " + most + ", of which " + Math.max(0, most - taken)
                + " are free.";
        String fix = (requirements.onlyWatches() ? "End" : "Use fewer clients, end") + " other sessions, or "
                + limit.text("fix") + ".";
        if (most - theirs < requirements.fewestConnections()) {
            return CheckResult.blocker(text, fix);
        }
        return most - taken < requirements.connections() ? CheckResult.warning(text, fix) : CheckResult.ok(text);
    }
}
