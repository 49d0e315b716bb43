package io.pgsoak.diagnosis.projection;

import com.google.common.primitives.Doubles;
import io.pgsoak.model.Format;
import io.pgsoak.model.RelationNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Raises the cost budgets that are too small for the load, by one setting each where that is enough. */
final class CostCures {
    /** Under PostgreSQL's default budget there is no reason to be sparing, and a pass should not last for most of its cycle. */
    private static final double GENEROUS = 10;

    /** A budget that a trial has shown to be too small is raised by at least this. */
    private static final double STEP = 4;

    /** Where the role cannot raise the shared budget, at most so many tables get their own. */
    private static final int MAX_OWN = 5;

    private final Proposal proposal;
    private final Map<String, Double> costs;
    private final double headroom;

    CostCures(Proposal proposal) {
        this.proposal = proposal;
        costs = proposal.costs();
        headroom = CostBudget.headroom(proposal.conditions.flatOut());
    }

    /** Takes the tables whose vacuums the run has shown to be too slow. */
    void raise(List<TableModel> slow) {
        boolean givesWay = proposal.givesWay();
        List<TableModel> sharing = new ArrayList<>();
        for (TableModel table : proposal.model().tables()) {
            VacuumSettings settings = proposal.of(table);
            boolean seen = isAmong(table, slow);
            if (!settings.hasOwnBudget) {
                sharing.add(table);
            } else if (seen || (givesWay && 2 * cost(table) > settings.budget())) {
                giveOwn(table, seen);
            }
        }
        sharing.sort(Comparator.comparingDouble(this::cost).reversed());
        boolean seen = sharing.stream().anyMatch(table -> isAmong(table, slow));
        double needed = sharing.stream().mapToDouble(this::cost).sum();
        VacuumSettings server = proposal.ofServer();
        if (!seen && !(givesWay && 2 * needed > server.budget())) {
            return;
        }
        List<TableModel> largest = largest(sharing, needed, server.budget());
        if (!largest.isEmpty()
                && sharing.stream().allMatch(table -> !isAmong(table, slow) || largest.contains(table))) {
            largest.forEach(table -> giveOwn(table, seen));
        } else {
            String reason = reason("The tables that share the budget need", needed, server);
            values(server, needed, seen).forEach((setting, value) -> proposal.set(setting.label(), value, reason));
        }
    }

    /** The tables without which the shared budget is enough; none if the server's is better raised. */
    private List<TableModel> largest(List<TableModel> sharing, double needed, double allowed) {
        int most = !proposal.conditions.access().canAlter(VacuumSetting.AUTOVACUUM_VACUUM_COST_LIMIT.label())
                ? MAX_OWN
                : allowed >= CostBudget.STOCK.perSecond() ? 1 : 0;
        double rest = needed;
        for (int i = 0; i < Math.min(most, sharing.size()) && proposal.takesOptions(sharing.get(i)); i++) {
            rest -= cost(sharing.get(i));
            if (headroom * rest <= allowed) {
                return sharing.subList(0, i + 1);
            }
        }
        return List.of();
    }

    private void giveOwn(TableModel table, boolean seen) {
        VacuumSettings settings = proposal.of(table);
        // A TOAST table has just been given its table's.
        boolean raised = proposal.changes.stream()
                .anyMatch(change -> change.setting().startsWith("autovacuum_vacuum_cost_")
                        && RelationNames.ownerOf(table.name()).equals(change.table()));
        if (!raised || headroom * cost(table) > settings.budget()) {
            String reason = reason(Format.oneLine(table.name()) + " needs", cost(table), settings);
            values(settings, cost(table), seen)
                    .forEach((setting, value) -> proposal.setOption(table, setting.label(), value, reason));
        }
    }

    /** Delays are in milliseconds. */
    private Map<VacuumSetting, String> values(VacuumSettings present, double needed, boolean seen) {
        Map<VacuumSetting, String> values = new EnumMap<>(VacuumSetting.class);
        if (present.costDelay() == 0) {
            return values;
        }
        CostBudget stock = CostBudget.STOCK;
        double wanted = Doubles.max(
                headroom * needed,
                Math.min(stock.perSecond(), GENEROUS * needed),
                (seen ? STEP : 2) * present.budget());
        double most = VacuumSetting.AUTOVACUUM_VACUUM_COST_LIMIT.max;
        boolean longDelay = present.costDelay() > stock.delaySeconds();
        double withStockDelay = CostBudget.roundedLimit(wanted * stock.delaySeconds());
        long withPresentDelay = CostBudget.roundedLimit(wanted * present.costDelay());
        if (longDelay && withStockDelay <= present.costLimit()) {
            values.put(VacuumSetting.AUTOVACUUM_VACUUM_COST_DELAY, Long.toString(stock.delayMillis()));
        } else if (withPresentDelay <= most) {
            values.put(VacuumSetting.AUTOVACUUM_VACUUM_COST_LIMIT, Long.toString(withPresentDelay));
        } else if (longDelay && withStockDelay <= most) {
            values.put(VacuumSetting.AUTOVACUUM_VACUUM_COST_DELAY, Long.toString(stock.delayMillis()));
            values.put(VacuumSetting.AUTOVACUUM_VACUUM_COST_LIMIT, Long.toString(Math.round(withStockDelay)));
        } else {
            values.put(VacuumSetting.AUTOVACUUM_VACUUM_COST_DELAY, "0");
        }
        return values;
    }

    private static String reason(String who, double needed, VacuumSettings settings) {
        return who + " up to " + Format.number(needed) + " cost units a second, against a budget of "
                + Format.number(settings.budget())
                + (needed < settings.budget() ? ", which has left too little headroom." : ".");
    }

    private double cost(TableModel table) {
        return costs.getOrDefault(table.name(), 0.0);
    }

    private static boolean isAmong(TableModel table, List<TableModel> tables) {
        return tables.stream().anyMatch(other -> other.name().equals(table.name()));
    }
}
