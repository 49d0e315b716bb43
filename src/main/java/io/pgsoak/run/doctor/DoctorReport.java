package io.pgsoak.run.doctor;

import io.pgsoak.model.Format;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The result of all checks, as users' programs see it.
 *
 * @param fit false if a check blocks the run
 */
public record DoctorReport(boolean fit, List<Line> checks) {
    private static final String LINE = "%-8s %-12s %s\n";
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

    /** The doctor's findings, for the terminal. */
    public String render() {
        StringBuilder text = new StringBuilder();
        for (DoctorReport.Line line : checks()) {
            String status = line.status().label();
            boolean finding = line.status().compareTo(CheckResult.Status.WARNING) >= 0;
            text.append(String.format(
                    Locale.ROOT, LINE, finding ? status.toUpperCase(Locale.ROOT) : status, line.name(), line.text()));
            if (line.fix() != null) {
                text.append(String.format(Locale.ROOT, LINE, "", "", "Fix: " + line.fix()));
            }
        }
        int warnings = with(CheckResult.Status.WARNING).size();
        String ending = fit()
                ? "The run can go ahead" + (warnings == 0 ? "" : ", with " + Format.count(warnings, "warning"))
                : "The run cannot work: "
                        + Format.count(with(CheckResult.Status.BLOCKER).size(), "blocker");
        return text + "\n" + ending + ".\n";
    }
}
