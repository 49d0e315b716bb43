package io.pgsoak.report;

import io.pgsoak.model.Consistency;
import java.util.List;

/** A check of the data as users' programs see it. */
public record ConsistencyView(boolean consistent, List<Consistency.Check> checks) {
    public static ConsistencyView of(Consistency consistency) {
        return new ConsistencyView(consistency.passed(), consistency.checks());
    }
}
