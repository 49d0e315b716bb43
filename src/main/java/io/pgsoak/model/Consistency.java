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
     * @param example the first row that breaks it
     */
    public record Check(
            String name,
            String rule,
            long violations,
            @Nullable String example) {}

    public List<Check> failures() {
        return checks.stream().filter(check -> check.violations() > 0).toList();
    }

    public boolean passed() {
        return failures().isEmpty();
    }
}
