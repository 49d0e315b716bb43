package io.pgsoak.run.doctor;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of all checks, as users' programs see it.
 *
 * @param fit false if a check blocks the run
 */
public record DoctorReport(boolean fit, List<Line> checks) {
    /** One check. */
    public record Line(
            String name,
            CheckResult.Status status,
            String text,
            @Nullable String fix) {}

    static DoctorReport of(List<Line> checks) {
        return new DoctorReport(
                checks.stream().noneMatch(line -> line.status == CheckResult.Status.BLOCKER), List.copyOf(checks));
    }

    List<Line> with(CheckResult.Status status) {
        return checks.stream().filter(line -> line.status == status).toList();
    }
}
