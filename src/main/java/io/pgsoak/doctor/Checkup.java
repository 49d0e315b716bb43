package io.pgsoak.doctor;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of all checks, as users' programs see it.
 *
 * @param fit false if a check blocks the run
 */
public record Checkup(boolean fit, List<Line> checks) {
    /** One check. */
    public record Line(
            String name,
            Opinion.Status status,
            String text,
            @Nullable String fix) {}

    static Checkup of(List<Line> checks) {
        return new Checkup(
                checks.stream().noneMatch(line -> line.status == Opinion.Status.BLOCKER), List.copyOf(checks));
    }

    public List<Line> with(Opinion.Status status) {
        return checks.stream().filter(line -> line.status == status).toList();
    }
}
