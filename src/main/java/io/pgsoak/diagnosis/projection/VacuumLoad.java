package io.pgsoak.diagnosis.projection;

import java.util.List;

/**
 * The share of autovacuum's capacity that it takes to vacuum and analyze each table as often as it falls due. The capacity is
 * the shared cost budget, the workers' time, or one worker's time for one table, whichever is scarcest.
 *
 * @param subject the table that takes most; empty if none takes any
 * @param roundSeconds how long the passes take that it is made of
 * @param sharedCost the units of cost a second that the tables need which share the budget
 */
record VacuumLoad(double share, String subject, double roundSeconds, double sharedCost) {
    static VacuumLoad of(List<SimulatedTable> tables, double now, Buffers buffers, double workers) {
        Demand shared = Demand.NONE;
        double busy = 0;
        Demand most = Demand.NONE;
        Demand mostShared = Demand.NONE;
        String subject = "";
        String sharedSubject = "";
        for (SimulatedTable table : tables) {
            Demand demand = table.demand(now, buffers);
            // Tables that stand for many are shared out among the workers.
            Demand alone = demand.times(1 / Math.min(workers, table.model.copies()));
            busy += demand.busy();
            if (alone.busy() > most.busy()) {
                most = alone;
                subject = table.model.name();
            }
            if (!table.settings.hasOwnBudget) {
                shared = shared.plus(demand);
                if (demand.busy() > mostShared.busy()) {
                    mostShared = demand;
                    sharedSubject = table.model.name();
                }
            }
        }
        double ofBudget = shared.sleep() + shared.work() / workers;
        return ofBudget >= Math.max(most.busy(), busy / workers)
                ? new VacuumLoad(ofBudget, sharedSubject, shared.roundSeconds(), shared.cost())
                : new VacuumLoad(Math.max(most.busy(), busy / workers), subject, most.roundSeconds(), shared.cost());
    }
}
