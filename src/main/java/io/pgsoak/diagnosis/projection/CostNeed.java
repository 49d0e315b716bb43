package io.pgsoak.diagnosis.projection;

import io.pgsoak.model.Format;
import java.util.List;
import java.util.Optional;

/**
 * The units of cost a second that it takes to vacuum and analyze as often as is due.
 *
 * @param needed by a table with a budget of its own, or else by all that share the server's
 * @param ofTable by that table alone
 * @param allowed what the settings allow
 */
public record CostNeed(double needed, double ofTable, double allowed) {
    static Optional<CostNeed> of(ServerModel server, String name) {
        VacuumSettings settings = VacuumSettings.of(server.settings());
        Buffers buffers = new Buffers(server, settings);
        List<SimulatedTable> tables = server.tables().stream()
                .map(table -> new SimulatedTable(table, server, settings, Range.Bound.LIKELY))
                .toList();
        return tables.stream()
                .filter(table ->
                        table.model.name().equals(name) && table.model.writes().any())
                .findFirst()
                .map(table -> {
                    double own = table.demand(0, buffers).cost();
                    return new CostNeed(
                            table.settings.hasOwnBudget
                                    ? own
                                    : VacuumLoad.of(tables, 0, buffers, 1).sharedCost(),
                            own,
                            table.settings.budget());
                });
    }

    /** Whether the shared budget is a usual one, and would leave headroom for the others if the table had its own. */
    public boolean isMostlyOfTable(boolean flatOut) {
        return allowed >= CostBudget.STOCK.perSecond() && CostBudget.headroom(flatOut) * (needed - ofTable) <= allowed;
    }

    /** Such as "needs 4,100 cost units a second, and has 500". */
    public String describe() {
        return "needs " + Format.number(needed) + " cost units a second, and has " + Format.number(allowed);
    }
}
