package io.pgsoak.diagnosis.vacuum;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Doubles;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.projection.CostBudget;
import io.pgsoak.diagnosis.projection.CostNeed;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import java.util.Map;
import java.util.Optional;

/**
 * Vacuum is slower than the load because it sleeps off its cost. A healthy vacuum sleeps most of the time too, so this
 * counts only for one that is already too slow.
 */
final class CostThrottled {
    private static final String LIMIT = "autovacuum_vacuum_cost_limit";
    private static final String DELAY = "autovacuum_vacuum_cost_delay";

    private CostThrottled() {}

    static Optional<Explanation> explain(VacuumBacklog backlog) {
        double asleep = backlog.mean(Metric.VACUUM_SLEEPING);
        if (backlog.sign() != VacuumBacklog.Sign.SLOW || asleep < 0.5) {
            return Optional.empty();
        }
        boolean own = backlog.hasOption(LIMIT) || backlog.hasOption(DELAY);
        String seen = "Vacuum was asleep in " + Format.percent(asleep) + " of the samples";
        return CorrectedSetting.explain(
                        backlog,
                        Cause.COST_THROTTLED,
                        setting -> setting.contains("vacuum_cost_"),
                        backlog.settings().major() >= 16 && !own,
                        seen + ".")
                .or(() -> Optional.of(ofPresentValues(backlog, own, seen)));
    }

    private static Explanation ofPresentValues(VacuumBacklog backlog, boolean own, String seen) {
        String limit = effective(backlog, LIMIT);
        String delay = effective(backlog, DELAY);
        Optional<CostNeed> need = backlog.context().model().costNeed(backlog.table());
        double allowed = need.map(CostNeed::allowed)
                .orElse(requireNonNullElse(Doubles.tryParse(limit), 0.0) / CostBudget.STOCK.delaySeconds());
        boolean flatOut = !backlog.context().isWatched() && backlog.context().rate() == null;
        boolean alone = own
                || (VacuumAdvice.takesOptions(backlog)
                        && need.filter(units -> units.isMostlyOfTable(flatOut)).isPresent());
        CostBudget advised = CostBudget.toKeepUp(
                need.map(alone ? CostNeed::ofTable : CostNeed::needed).orElse(0.0), allowed, flatOut);
        Map<String, String> values =
                Map.of(LIMIT, Long.toString(advised.limit()), DELAY, Long.toString(advised.delayMillis()));
        long pid = backlog.state().vacuumPid();
        // ALTER TABLE cancels an autovacuum by itself, unless that is to prevent wraparound.
        String running = pid > 0
                        && !alone
                        && backlog.settings().major() < 16
                        && backlog.settings().access().superuser()
                ? " The vacuum that is running keeps its old pace, so then cancel it: SELECT pg_cancel_backend(" + pid
                        + ");"
                : "";
        String unseen = backlog.watched().isPresent()
                ? ""
                : "First see whether " + backlog.table() + " has a cost limit or a delay of its own. ";
        String change = own
                ? "Give it a larger budget. " + VacuumAdvice.ofTable(backlog, values)
                : alone
                        ? "The other tables have enough without this one, so give it a budget of its own. "
                                + VacuumAdvice.ofTable(backlog, values)
                        : "Raise the budget that all workers share. " + VacuumAdvice.ofServer(backlog, values);
        return new Explanation(
                Cause.COST_THROTTLED,
                own ? Explanation.Blame.TABLE : Explanation.Blame.SERVER,
                seen + ": the " + (own ? "table" : "server")
                        + " has a cost limit of " + limit + " and a delay of " + delay
                        + (delay.matches("[0-9.]+") ? "ms." : ".")
                        + need.filter(units -> units.needed() > units.allowed())
                                .map(units -> " This load " + units.describe() + ".")
                                .orElse(""),
                unseen + change + running);
    }

    /** At -1, autovacuum's setting leaves it to that of the VACUUM command. */
    private static String effective(VacuumBacklog backlog, String name) {
        String value = backlog.option(name);
        return value.startsWith("-") ? backlog.settings().text(name.substring("autovacuum_".length())) : value;
    }
}
