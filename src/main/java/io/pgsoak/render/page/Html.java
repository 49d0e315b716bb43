package io.pgsoak.render.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import io.pgsoak.plan.findings.Findings;
import io.pgsoak.render.Json;
import io.pgsoak.render.anonymous.Anonymizer;
import io.pgsoak.render.experiment.Sheets;
import io.pgsoak.report.compare.Comparison;
import java.util.Base64;
import java.util.Map;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.commons.text.StringSubstitutor;

/** The one HTML document. Without data it asks the daemon that served it, and with data it may ask nobody. */
public final class Html {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/uPlot";
    private static final String SCRIPT = Bundle.resource(UPLOT + ".iife.min.js") + Bundle.of("main");
    private static final String STYLE = Bundle.resource(UPLOT + ".min.css")
            + Bundle.resource("theme.css")
            + Bundle.resource("page.css")
            + Bundle.resource("charts.css");

    private Html() {}

    public static String livePage() {
        return fill(
                "pgsoak", "This page needs JavaScript. The same figures are at /api/v1/runs/latest.", "'self'", "null");
    }

    /** Takes whether to replace names and statements. */
    public static String of(Comparison comparison, boolean anonymize) {
        JsonNode plain = Json.tree(Map.of("comparison", comparison));
        JsonNode data = anonymize ? anonymize(plain) : plain;
        return standalone("pgsoak comparison", data.at("/comparison/conclusion").asText(), data);
    }

    public static String of(Findings findings) {
        ObjectNode experiment = (ObjectNode) Json.tree(findings);
        ObjectNode data = (ObjectNode) Json.tree(Map.of("sheets", Sheets.of(findings)));
        data.set("comparison", experiment.remove("comparison"));
        return standalone(
                "pgsoak experiment " + findings.id(), findings.conclusion(), data.set("experiment", experiment));
    }

    /**
     * A file that stands alone.
     *
     * @param gist what a viewer without JavaScript shows
     */
    static String standalone(String title, String gist, JsonNode data) {
        // Within a script element only a "<" can end the text, and in JSON it occurs only in strings.
        return fill(title, gist, "'none'", data.toString().replace("<", "\\u003c"));
    }

    static JsonNode anonymize(JsonNode data) {
        return new Anonymizer(SCRIPT).apply(data);
    }

    private static String fill(String title, String gist, String mayConnectTo, String data) {
        String policy = "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; connect-src "
                + mayConnectTo + "; script-src " + hash(SCRIPT) + "; style-src " + hash(STYLE);
        return new StringSubstitutor(Map.of(
                        "policy", policy,
                        "title", StringEscapeUtils.escapeHtml4(title),
                        "gist", StringEscapeUtils.escapeHtml4(gist),
                        "style", STYLE,
                        "data", data,
                        "script", SCRIPT))
                .setDisableSubstitutionInValues(true)
                .replace(Bundle.resource("page.html"));
    }

    private static String hash(String text) {
        return "'sha256-"
                + Base64.getEncoder()
                        .encodeToString(Hashing.sha256().hashString(text, UTF_8).asBytes()) + "'";
    }
}
