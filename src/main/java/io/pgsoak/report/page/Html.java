package io.pgsoak.report.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import java.util.Base64;
import java.util.Map;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.commons.text.StringSubstitutor;

/** The one HTML document. Without data it asks the daemon that served it, and with data it may ask nobody. */
public final class Html {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/uPlot";
    private static final String SCRIPT =
            ScriptBundle.resource(UPLOT + ".iife.min.js") + Vocabulary.script() + ScriptBundle.of("main");
    private static final String STYLE = ScriptBundle.resource(UPLOT + ".min.css")
            + ScriptBundle.resource("theme.css")
            + ScriptBundle.resource("page.css")
            + ScriptBundle.resource("run.css")
            + ScriptBundle.resource("charts.css")
            + ScriptBundle.resource("print.css");

    private Html() {}

    public static String livePage() {
        return fill(
                "pgsoak", "This page needs JavaScript. The same figures are at /api/v1/runs/latest.", "'self'", "null");
    }

    /**
     * A file that stands alone.
     *
     * @param summaryText what a viewer without JavaScript shows
     */
    public static String standalone(String title, String summaryText, JsonNode data) {
        // Within a script element only a "<" can end the text, and in JSON it occurs only in strings.
        return fill(title, summaryText, "'none'", data.toString().replace("<", "\\u003c"));
    }

    static JsonNode anonymize(JsonNode data) {
        return new Anonymizer(SCRIPT).apply(data);
    }

    private static String fill(String title, String summaryText, String mayConnectTo, String data) {
        String policy = "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; connect-src "
                + mayConnectTo + "; script-src " + hash(SCRIPT) + "; style-src " + hash(STYLE);
        return new StringSubstitutor(Map.of(
                        "policy", policy,
                        "title", StringEscapeUtils.escapeHtml4(title),
                        "gist", StringEscapeUtils.escapeHtml4(summaryText),
                        "style", STYLE,
                        "data", data,
                        "script", SCRIPT))
                .setDisableSubstitutionInValues(true)
                .replace(ScriptBundle.resource("page.html"));
    }

    private static String hash(String text) {
        return "'sha256-"
                + Base64.getEncoder()
                        .encodeToString(Hashing.sha256().hashString(text, UTF_8).asBytes()) + "'";
    }
}
