package io.pgsoak.diagnosis.projection;

import io.pgsoak.diagnosis.projection.Range.Bound;
import java.util.List;
import java.util.Optional;

/**
 * The units of cost a second that it takes to vacuum and analyze as often as is due: of a table with a budget of its own, or else
 * of all that share the server's.
 *
 * @param allowed what the settings allow
 */
public record CostNeed(double needed, double allowed) {
    static Optional<CostNeed> of(ServerModel server, String name) {
        VacuumSettings settings = VacuumSettings.of(server.settings());
        Buffers buffers = new Buffers(server, settings);
        List<SimulatedTable> tables = server.tables().stream()
                .map(table -> new SimulatedTable(table, server, settings, Bound.LIKELY))
                .toList();
        return tables.stream()
                .filter(table ->
                        table.model.name().equals(name) && table.model.writes().any())
                .findFirst()
                .map(table -> new CostNeed(
                        table.settings.hasOwnBudget
                                ? table.demand(0, buffers).cost()
                                : VacuumLoad.of(tables, 0, buffers, 1).sharedCost(),
                        table.settings.budget()));
    }
}
