package io.pgsoak.report.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Labelled;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.SummaryCodec;
import io.pgsoak.report.text.Json;
import io.pgsoak.report.timeline.ChartResolution;
import io.pgsoak.report.timeline.StandaloneReportData;
import io.pgsoak.report.timeline.Timeline;
import io.pgsoak.report.timeline.Timelines;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Map;

/** A run as a document to pass around. */
@Schema(name = "Report")
public enum ReportFormat implements Labelled {
    HTML,
    MARKDOWN;

    /** A run's summary and its manifest, with the same aliases in both. */
    public record Anonymous(Summary summary, JsonNode manifest) {
        public static Anonymous of(RunHistory history) {
            ObjectNode both = JsonNodeFactory.instance.objectNode();
            both.set("summary", Json.read(SummaryCodec.encode(Summarizer.summarize(history))));
            JsonNode hidden = Html.anonymize(both.set("manifest", Json.read(Summarizer.manifest(history))));
            return new Anonymous(SummaryCodec.decode(hidden.path("summary").toString()), hidden.path("manifest"));
        }
    }

    /** Takes whether to replace names, notes and statements. */
    public String of(RunHistory history, boolean anonymize) {
        JsonNode manifest = Json.read(Summarizer.manifest(history));
        if (this == MARKDOWN) {
            Timeline timeline = Timelines.ofRun(history, Instant.EPOCH, RunHistory.FOR_EVER, ChartResolution.SCREEN);
            if (!anonymize) {
                return new Markdown().render(Summarizer.summarize(history), timeline, manifest);
            }
            Anonymous hidden = Anonymous.of(history);
            return new Markdown().render(hidden.summary(), timeline, hidden.manifest());
        }
        JsonNode plain = Json.tree(Map.of("report", StandaloneReportData.of(history), "manifest", manifest));
        JsonNode data = anonymize ? Html.anonymize(plain) : plain;
        JsonNode summary = data.at("/report/summary");
        return Html.standalone(
                "pgsoak run " + history.run().id(),
                "The run is " + summary.path("verdict").asText() + ". "
                        + summary.path("verdictReason").asText() + " The charts need JavaScript.",
                data);
    }
}
