package io.pgsoak.render.text;

import io.pgsoak.doctor.Checkup;
import io.pgsoak.doctor.Opinion;
import io.pgsoak.model.Words;
import java.util.Locale;

/** The doctor's findings, for the terminal. */
public final class CheckupText {
    private static final String LINE = "%-8s %-12s %s\n";

    private CheckupText() {}

    public static String render(Checkup checkup) {
        StringBuilder text = new StringBuilder();
        for (Checkup.Line line : checkup.checks()) {
            String status = line.status().label();
            boolean finding = line.status().compareTo(Opinion.Status.WARNING) >= 0;
            text.append(String.format(
                    Locale.ROOT, LINE, finding ? status.toUpperCase(Locale.ROOT) : status, line.name(), line.text()));
            if (line.fix() != null) {
                text.append(String.format(Locale.ROOT, LINE, "", "", "Fix: " + line.fix()));
            }
        }
        int warnings = checkup.with(Opinion.Status.WARNING).size();
        String ending = checkup.fit()
                ? "The run can go ahead" + (warnings == 0 ? "" : ", with " + Words.count(warnings, "warning"))
                : "The run cannot work: "
                        + Words.count(checkup.with(Opinion.Status.BLOCKER).size(), "blocker");
        return text + "\n" + ending + ".\n";
    }
}
