package io.pgsoak.report.text;

import io.pgsoak.diagnosis.verdict.Check;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The checks for the terminal, each with its status and its evidence. */
public final class ChecksText {
    private ChecksText() {}

    public static String render(List<Check> checks) {
        return checks.stream()
                .map(check -> Labels.line(
                        String.format(Locale.ROOT, "  %-9s%-14s", status(check.status()), check.name()),
                        check.evidence()))
                .collect(Collectors.joining());
    }

    private static String status(Check.Status status) {
        return status == Check.Status.OK ? status.label() : status.name();
    }
}
