package io.pgsoak.report.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.report.Json;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.text.ComparisonDocument;
import io.pgsoak.report.text.Document;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A comparison to pass around. */
public final class ComparisonPage {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .build();

    /** The events whose text the anonymizer knows in full. Others may quote the server, on names that nothing here lists. */
    private static final Set<String> KNOWN_TEXTS =
            Set.of("note", "scheduled", "setting_changed", "rate_changed", "gap", "more");

    private ComparisonPage() {}

    /** One file that stands alone, also without JavaScript. */
    public static String html(Comparison comparison) {
        Document document = ComparisonDocument.of(comparison);
        return Html.standalone(document.title(), document.render(), Json.tree(Map.of("comparison", comparison)));
    }

    /** With names, notes and statements replaced. */
    public static Comparison anonymous(Comparison comparison) {
        ObjectNode whole = (ObjectNode) Json.tree(comparison);
        ObjectNode named = MAPPER.createObjectNode();
        // Rows go first, as they tell which words in the rest are names. Those of the setup are like differences.
        named.putObject("shared").set("differences", whole.get("setup"));
        List<String> parts = List.of("differences", "sides", "conclusion", "warnings");
        parts.forEach(part -> named.set(part, whole.get(part)));
        for (JsonNode event : named.path("sides").findParents("subject")) {
            if (!KNOWN_TEXTS.contains(event.path("kind").asText())) {
                ((ObjectNode) event).put("subject", "").put("text", Aliases.HIDDEN);
            }
        }
        JsonNode hidden = Html.anonymize(named);
        parts.forEach(part -> whole.set(part, hidden.get(part)));
        return MAPPER.convertValue(whole.set("setup", hidden.at("/shared/differences")), Comparison.class);
    }
}
