package io.pgsoak.render;

import io.pgsoak.model.Consistency;
import io.pgsoak.model.Words;
import io.pgsoak.report.ConsistencyView;

/** A check of the data, for the terminal. */
public final class ConsistencyText {
    private ConsistencyText() {}

    public static String render(ConsistencyView consistency) {
        StringBuilder text = new StringBuilder();
        for (Consistency.Check check : consistency.checks()) {
            text.append(
                            check.violations() == 0
                                    ? "ok      Condition " + check.name() + ": " + check.rule()
                                    : "BROKEN  " + failure(check))
                    .append('\n');
        }
        return text.append("The data is ")
                .append(headline(consistency))
                .append(".\n")
                .toString();
    }

    static String headline(ConsistencyView consistency) {
        long broken = consistency.checks().stream()
                .filter(check -> check.violations() > 0)
                .count();
        int all = consistency.checks().size();
        return broken == 0
                ? "consistent: all " + all + " conditions hold"
                : "INCONSISTENT: it breaks " + broken + " of " + all + " conditions";
    }

    static String failure(Consistency.Check check) {
        return "Condition " + check.name() + ": " + check.rule() + " Not so for "
                + Words.count(check.violations(), "row") + ", such as "
                + Words.oneLine(String.valueOf(check.example()));
    }
}
