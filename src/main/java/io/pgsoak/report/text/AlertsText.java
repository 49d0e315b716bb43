package io.pgsoak.report.text;

import io.pgsoak.model.Alert;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Severity;
import io.pgsoak.report.AlertView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Alerts for the terminal: each finding with its evidence and advice, and under it the alerts that follow from it. */
public final class AlertsText {
    private static final int MAX_FINDINGS = 12;
    private static final int MAX_FOLLOWERS = 4;

    private record Group(AlertView root, List<AlertView> followers) {
        boolean isProblem() {
            return root.severity() == Severity.PROBLEM;
        }

        boolean isOver() {
            return root.resolvedAt() != null && followers.stream().allMatch(alert -> alert.resolvedAt() != null);
        }
    }

    private AlertsText() {}

    public static String render(List<AlertView> alerts) {
        return render(alerts, time -> Cells.time(time) + " UTC");
    }

    /** Takes how a moment is written. */
    public static String render(List<AlertView> alerts, Function<Instant, String> clock) {
        List<Group> groups = group(alerts);
        if (groups.isEmpty()) {
            return Labels.line("Alerts", "none");
        }
        long problems = groups.stream().filter(Group::isProblem).count();
        StringBuilder text = new StringBuilder(Labels.line(
                "Alerts", Format.count(problems, "problem") + ", " + Format.count(groups.size() - problems, "notice")));
        groups.stream()
                .sorted(Comparator.comparing((Group group) -> !group.isProblem())
                        .thenComparing(Group::isOver))
                .limit(MAX_FINDINGS)
                .forEach(group -> text.append('\n').append(render(group, clock)));
        if (groups.size() > MAX_FINDINGS) {
            text.append('\n').append(Labels.line("", (groups.size() - MAX_FINDINGS) + " more are listed with --json."));
        }
        return text.toString();
    }

    private static List<Group> group(List<AlertView> alerts) {
        Map<Alert.Id, AlertView> byId = new HashMap<>();
        alerts.forEach(alert -> byId.put(new Alert.Id(alert.name(), alert.subject(), alert.firedAt()), alert));
        Map<AlertView, Group> groups = new LinkedHashMap<>();
        for (AlertView alert : alerts) {
            AlertView root = byId.getOrDefault(alert.root(), alert);
            Group group = groups.computeIfAbsent(root, first -> new Group(first, new ArrayList<>()));
            if (!root.equals(alert)) {
                group.followers.add(alert);
            }
        }
        return List.copyOf(groups.values());
    }

    private static String render(Group group, Function<Instant, String> clock) {
        StringBuilder text = new StringBuilder()
                .append(Labels.line("  " + group.root.severity().label(), headline(group.root, clock)))
                .append(Labels.line("", group.root.evidence()))
                .append(Labels.line("    advice", group.root.advice()));
        group.followers.stream()
                .limit(MAX_FOLLOWERS)
                .forEach(alert ->
                        text.append(Labels.line("    with it", headline(alert, clock) + ". " + alert.evidence())));
        if (group.followers.size() > MAX_FOLLOWERS) {
            text.append(Labels.line("    with it", Format.count(group.followers.size() - MAX_FOLLOWERS, "more alert")));
        }
        return text.toString();
    }

    private static String headline(AlertView alert, Function<Instant, String> clock) {
        Instant resolved = alert.resolvedAt();
        return alert.headline() + (resolved == null ? ", since " : ", from ") + clock.apply(alert.beganAt())
                + (resolved == null
                        ? ""
                        : ", resolved after " + Format.duration(Duration.between(alert.beganAt(), resolved)))
                + " [" + alert.name().label() + (alert.name().preposition().isEmpty() ? " on " + alert.subject() : "")
                + (alert.cause() == Cause.UNKNOWN ? "" : ", " + alert.cause().label()) + "]";
    }
}
