package io.pgsoak.run.doctor;

import io.pgsoak.model.Format;

/** Every Payment updates its warehouse's one row, so clients that share a warehouse queue for it. */
final class FewWarehouses implements DoctorCheck {
    private static final int MAX_CLIENTS_EACH = 4;

    @Override
    public String name() {
        return "warehouses";
    }

    @Override
    public CheckResult examine(CheckContext context) {
        RunRequirements requirements = context.demand();
        if (requirements.onlyWatches()) {
            return CheckResult.ok("pgsoak drives no load.");
        }
        if (!requirements.hasWarehouses()) {
            return CheckResult.ok("The workload has no warehouses.");
        }
        if (requirements.thinks()) {
            return CheckResult.ok(
                    "The terminals key in and think, so the number of clients says little about waits for a row.");
        }
        int warehouses = requirements.footprint().units();
        String text = Format.count(requirements.clients(), "client") + " for " + Format.count(warehouses, "warehouse");
        int enough = (requirements.clients() - 1) / MAX_CLIENTS_EACH + 1;
        return warehouses >= enough
                ? CheckResult.ok("With " + text + ", few will wait for a row.")
                : CheckResult.warning(
                        "With " + text + ", the run will mostly measure waiting for the warehouses' rows.",
                        "Use --warehouses " + enough + " or more, or at most " + MAX_CLIENTS_EACH * warehouses
                                + " clients.");
    }
}
