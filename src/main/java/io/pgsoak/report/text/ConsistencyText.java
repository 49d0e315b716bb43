package io.pgsoak.report.text;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Consistency;
import io.pgsoak.model.Format;
import io.pgsoak.report.ConsistencyView;

/** A check of the data, for the terminal. */
public final class ConsistencyText {
    private ConsistencyText() {}

    public static String render(ConsistencyView consistency) {
        StringBuilder text = new StringBuilder();
        for (Consistency.Check check : consistency.checks()) {
            text.append(
                            check.failed()
                                    ? "BROKEN   " + failure(check)
                                    : (check.violations() == null ? "skipped  " : "ok       ") + "Condition "
                                            + check.name() + ": " + check.rule())
                    .append('\n');
        }
        return text.append("The data is ")
                .append(headline(consistency))
                .append(".\n")
                .toString();
    }

    static String headline(ConsistencyView consistency) {
        if (consistency.checks().isEmpty()) {
            return "not checked, since the workload has no conditions";
        }
        long broken =
                consistency.checks().stream().filter(Consistency.Check::failed).count();
        long checked = consistency.checks().stream()
                .filter(check -> check.violations() != null)
                .count();
        String skipped = checked == consistency.checks().size()
                ? ""
                : "; the other " + (consistency.checks().size() - checked) + " add up rows that have been purged";
        return (broken == 0
                        ? "consistent: all " + checked + " conditions checked hold"
                        : "INCONSISTENT: it breaks " + broken + " of " + checked + " conditions")
                + skipped;
    }

    static String failure(Consistency.Check check) {
        return "Condition " + check.name() + ": " + check.rule() + " Not so for "
                + Format.count(requireNonNullElse(check.violations(), 0L), "row") + ", such as "
                + Format.oneLine(String.valueOf(check.example()));
    }
}
