package io.pgsoak.doctor.server;

import io.pgsoak.doctor.Check;
import io.pgsoak.doctor.Demand;
import io.pgsoak.doctor.Opinion;
import io.pgsoak.doctor.Patient;
import io.pgsoak.model.Words;

/** Every Payment updates its warehouse's one row, so clients that share a warehouse queue for it. */
public final class FewWarehouses implements Check {
    private static final int MOST_CLIENTS_EACH = 4;

    @Override
    public String name() {
        return "warehouses";
    }

    @Override
    public Opinion examine(Patient patient) {
        Demand demand = patient.demand();
        if (demand.onlyWatches()) {
            return Opinion.ok("pgsoak drives no load.");
        }
        if (!demand.isTpcc()) {
            return Opinion.ok("The workload has no warehouses.");
        }
        if (demand.thinks()) {
            return Opinion.ok(
                    "The terminals key in and think, so the number of clients says little about waits for a row.");
        }
        int warehouses = demand.bulk().units();
        String text = Words.count(demand.clients(), "client") + " for " + Words.count(warehouses, "warehouse");
        int enough = (demand.clients() - 1) / MOST_CLIENTS_EACH + 1;
        return warehouses >= enough
                ? Opinion.ok("With " + text + ", few will wait for a row.")
                : Opinion.warning(
                        "With " + text + ", the run will mostly measure waiting for the warehouses' rows.",
                        "Use --warehouses " + enough + " or more, or at most " + MOST_CLIENTS_EACH * warehouses
                                + " clients.");
    }
}
