package io.pgsoak.report.text;

import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.report.Summary;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** The summary's lines on gaps, outages and commands. */
public final class IncidentsText {
    private static final int MAX_COMMANDS = 8;

    private IncidentsText() {}

    /** The description of the load has the rate that it began with. */
    public static String load(Summary summary) {
        boolean changed =
                summary.orders().stream().anyMatch(order -> order.kind().equals(Event.Kind.RATE_CHANGED.label()));
        return summary.workload() + (changed ? " (until the rate was changed)" : "");
    }

    static String render(Summary summary) {
        return gaps(summary.gaps())
                + outages(summary.outages())
                + (summary.serverRestarts() == 0
                        ? ""
                        : Labels.line(
                                "Restarts",
                                "The server restarted, crashed or failed over "
                                        + Format.count(summary.serverRestarts(), "time")))
                + (summary.failedActions().isEmpty()
                        ? ""
                        : Labels.line("Schedule", String.join(" ", summary.failedActions())))
                + orders(summary.orders());
    }

    private static String gaps(List<Summary.Gap> gaps) {
        long seconds = gaps.stream()
                .mapToLong(gap -> Duration.between(gap.from(), gap.to()).toSeconds())
                .sum();
        return gaps.isEmpty()
                ? ""
                : Labels.line(
                        "Gaps",
                        gaps.size() + ", for " + Cells.seconds((double) seconds) + " in all, which do not count ("
                                + gaps.stream()
                                        .map(Summary.Gap::reason)
                                        .distinct()
                                        .collect(Collectors.joining(", ")) + ")");
    }

    private static String outages(List<Summary.Outage> outages) {
        return outages.stream()
                .max(Comparator.comparingLong(Summary.Outage::seconds))
                .map(longest -> Labels.line(
                        "Outages",
                        (outages.size() == 1
                                        ? "1, at "
                                        : outages.size() + ", for "
                                                + Cells.seconds((double) outages.stream()
                                                        .mapToLong(Summary.Outage::seconds)
                                                        .sum())
                                                + " in all. The longest was at ")
                                + longest.from() + ": " + longest.text()))
                .orElse("");
    }

    private static String orders(List<Summary.Order> orders) {
        StringBuilder text = new StringBuilder();
        int left = Math.max(0, orders.size() - MAX_COMMANDS);
        if (left > 0) {
            text.append(Labels.line("Commands", "The last " + MAX_COMMANDS + " of " + orders.size() + ":"));
        }
        for (Summary.Order order : orders.subList(left, orders.size())) {
            text.append(Labels.line(
                    text.isEmpty() ? "Commands" : "",
                    order.at().truncatedTo(ChronoUnit.SECONDS) + " "
                            + (order.kind().equals(Event.Kind.NOTE.label()) ? "Note: " : "")
                            + Format.oneLine(order.text())));
        }
        return text.toString();
    }
}
