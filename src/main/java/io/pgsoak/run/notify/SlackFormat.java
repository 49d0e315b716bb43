package io.pgsoak.run.notify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.Format;
import io.pgsoak.store.OutboxMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A few lines of plain text, for an incoming webhook of Slack or of a service that imitates it. */
final class SlackFormat implements PayloadFormat {
    /** Three parts of this length stay under the 4,000 characters at which Slack splits a message. */
    private static final int MAX_PART = 1200;

    private static final Pattern MENTION = Pattern.compile("(?<!\\w)@(?=\\w)");
    private static final String WORD_JOINER = Character.toString(0x2060);

    @Override
    public boolean findingsOnly() {
        return true;
    }

    @Override
    public JsonNode of(OutboxMessage message, Instant now) {
        AlertChange change = message.change();
        Alert alert = change.alert();
        Diagnosis diagnosis = alert.diagnosis();
        List<String> lines = new ArrayList<>();
        if (alert.isFiring()) {
            lines.add((change.kind() == AlertChange.Kind.CHANGED ? "Changed: " : "Firing: ") + alert.headline() + " ["
                    + diagnosis.severity().label() + ", " + alert.name().label() + "]");
            lines.add(diagnosis.evidence());
            lines.add(diagnosis.advice());
        } else {
            lines.add("Resolved: " + alert.headline() + ", after "
                    + Format.duration(Duration.between(alert.firedAt(), change.at())));
        }
        lines.add("pgsoak run " + message.runId() + " on " + message.target() + ", at " + change.at());
        return JsonNodeFactory.instance
                .objectNode()
                .put(
                        "text",
                        lines.stream()
                                .filter(line -> !line.isBlank())
                                .map(SlackFormat::escape)
                                .collect(Collectors.joining("\n")))
                .put("mrkdwn", false);
    }

    /** Names and queries come from the server's users, and must not become links or mentions. */
    private static String escape(String text) {
        String line = Format.oneLine(text);
        if (line.codePointCount(0, line.length()) > MAX_PART) {
            line = line.substring(0, line.offsetByCodePoints(0, MAX_PART)) + "...";
        }
        return MENTION.matcher(line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))
                .replaceAll("@" + WORD_JOINER);
    }
}
