package io.pgsoak.notify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertChange;
import io.pgsoak.model.alert.Diagnosis;
import io.pgsoak.store.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A few lines of plain text, for an incoming webhook of Slack or of a service that imitates it. */
final class SlackForm implements Form {
    /** Three parts of this length stay under the 4,000 characters at which Slack splits a message. */
    private static final int LONGEST_PART = 1200;

    private static final Pattern MENTION = Pattern.compile("(?<!\\w)@(?=\\w)");
    private static final String WORD_JOINER = Character.toString(0x2060);

    @Override
    public boolean findingsOnly() {
        return true;
    }

    @Override
    public JsonNode of(Message message, Instant now) {
        AlertChange change = message.change();
        Alert alert = change.alert();
        Diagnosis diagnosis = alert.diagnosis();
        List<String> lines = new ArrayList<>();
        if (alert.isFiring()) {
            lines.add((change.kind() == AlertChange.Kind.CHANGED ? "Changed: " : "Firing: ") + alert.title() + " ("
                    + diagnosis.severity().label() + ", cause "
                    + diagnosis.cause().label() + ")");
            lines.add(diagnosis.evidence());
            lines.add(diagnosis.advice());
        } else {
            lines.add("Resolved: " + alert.title() + ", after "
                    + Words.duration(Duration.between(alert.firedAt(), change.at())));
        }
        lines.add("pgsoak run " + message.runId() + " on " + message.target() + ", at " + change.at());
        return JsonNodeFactory.instance
                .objectNode()
                .put(
                        "text",
                        lines.stream()
                                .filter(line -> !line.isBlank())
                                .map(SlackForm::escape)
                                .collect(Collectors.joining("\n")))
                .put("mrkdwn", false);
    }

    /** Names and queries come from the server's users, and must not become links or mentions. */
    private static String escape(String text) {
        String line = Words.oneLine(text);
        if (line.codePointCount(0, line.length()) > LONGEST_PART) {
            line = line.substring(0, line.offsetByCodePoints(0, LONGEST_PART)) + "...";
        }
        return MENTION.matcher(line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))
                .replaceAll("@" + WORD_JOINER);
    }
}
