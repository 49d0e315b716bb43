package io.pgsoak.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of checking a workload's data. */
public record Consistency(List<Check> checks) {
    public Consistency {
        checks = List.copyOf(checks);
    }

    /**
     * One condition.
     *
     * @param violations null for a condition that was not checked, because rows that it adds up have been purged
     * @param example the first row that breaks it
     */
    public record Check(
            String name,
            String rule,
            @Nullable Long violations,
            @Nullable String example) {
        public boolean failed() {
            return violations != null && violations > 0;
        }
    }

    public List<Check> failures() {
        return checks.stream().filter(Check::failed).toList();
    }

    public boolean passed() {
        return failures().isEmpty();
    }
}
