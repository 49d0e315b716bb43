package io.pgsoak.experiment.drill;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The right diagnosis of a fault.
 *
 * @param alerts any one of these names it
 * @param consequences other causes that the fault brings about, and that are not wrong
 * @param extraWindows for an alert that by its rule takes longer than most, to fire and to resolve
 */
record Expectation(List<AlertName> alerts, Cause cause, List<Cause> consequences, int extraWindows) {
    private static final Set<AlertName> OF_VACUUM =
            Set.of(AlertName.HORIZON_HELD, AlertName.VACUUM_BEHIND, AlertName.WRAPAROUND_RISK);

    Expectation {
        alerts = List.copyOf(alerts);
        consequences = List.copyOf(consequences);
    }

    static Expectation of(Cause cause, AlertName... alerts) {
        return new Expectation(List.of(alerts), cause, List.of(), 0);
    }

    Expectation leadingTo(Cause... further) {
        return new Expectation(alerts, cause, List.of(further), extraWindows);
    }

    Expectation allowing(int moreWindows) {
        return new Expectation(alerts, cause, consequences, moreWindows);
    }

    /** Whether its alerts wait for autovacuum to have had its turn. */
    boolean waitsForNaptime() {
        return alerts.stream().anyMatch(OF_VACUUM::contains);
    }

    /** In words, with names between backticks. */
    String describe() {
        return alerts.stream().map(name -> "`" + name.label() + "`").collect(Collectors.joining(" or ")) + ": `"
                + cause.label() + "`";
    }

    boolean isMetBy(Alert alert) {
        return alerts.contains(alert.name()) && alert.diagnosis().cause() == cause;
    }

    boolean explains(Cause found) {
        return found == cause || consequences.contains(found);
    }
}
