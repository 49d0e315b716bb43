package io.pgsoak.run.doctor;

import io.pgsoak.model.Format;
import java.util.Locale;

/** The doctor's findings, for the terminal. */
public final class DoctorReportText {
    private static final String LINE = "%-8s %-12s %s\n";

    private DoctorReportText() {}

    public static String render(DoctorReport doctorReport) {
        StringBuilder text = new StringBuilder();
        for (DoctorReport.Line line : doctorReport.checks()) {
            String status = line.status().label();
            boolean finding = line.status().compareTo(CheckResult.Status.WARNING) >= 0;
            text.append(String.format(
                    Locale.ROOT, LINE, finding ? status.toUpperCase(Locale.ROOT) : status, line.name(), line.text()));
            if (line.fix() != null) {
                text.append(String.format(Locale.ROOT, LINE, "", "", "Fix: " + line.fix()));
            }
        }
        int warnings = doctorReport.with(CheckResult.Status.WARNING).size();
        String ending = doctorReport.fit()
                ? "The run can go ahead" + (warnings == 0 ? "" : ", with " + Format.count(warnings, "warning"))
                : "The run cannot work: "
                        + Format.count(
                                doctorReport.with(CheckResult.Status.BLOCKER).size(), "blocker");
        return text + "\n" + ending + ".\n";
    }
}
