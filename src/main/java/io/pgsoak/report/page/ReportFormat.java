package io.pgsoak.report.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Labelled;
import io.pgsoak.report.Json;
import io.pgsoak.report.NotableEvents;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.SummaryCodec;
import io.pgsoak.report.text.EventsText;
import io.pgsoak.report.text.SetupText;
import io.pgsoak.report.text.SummaryText;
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

    /** A run's summary, its manifest and its notable events, with the same aliases in all. */
    public record Anonymous(Summary summary, JsonNode manifest, JsonNode events) {
        public static Anonymous of(RunHistory history) {
            ObjectNode all = JsonNodeFactory.instance.objectNode();
            all.set("summary", Json.read(SummaryCodec.encode(Summarizer.summarize(history))));
            all.set("events", Json.tree(NotableEvents.of(history)));
            JsonNode hidden = Html.anonymize(all.set("manifest", Json.read(Summarizer.manifest(history))));
            return new Anonymous(
                    SummaryCodec.decode(hidden.path("summary").toString()),
                    hidden.path("manifest"),
                    hidden.path("events"));
        }
    }

    /** Takes whether to replace names, notes and statements. */
    public String of(RunHistory history, boolean anonymize) {
        return this == MARKDOWN ? markdown(history, anonymize) : html(history, anonymize);
    }

    private static String markdown(RunHistory history, boolean anonymize) {
        Timeline timeline = Timelines.ofRun(history, Instant.EPOCH, RunHistory.FOR_EVER, ChartResolution.SCREEN);
        if (anonymize) {
            Anonymous hidden = Anonymous.of(history);
            return new Markdown().render(hidden.summary(), timeline, hidden.manifest(), hidden.events());
        }
        return new Markdown()
                .render(
                        Summarizer.summarize(history),
                        timeline,
                        Json.read(Summarizer.manifest(history)),
                        Json.tree(NotableEvents.of(history)));
    }

    private static String html(RunHistory history, boolean anonymize) {
        JsonNode manifest = Json.read(Summarizer.manifest(history));
        JsonNode events = Json.tree(NotableEvents.of(history));
        StandaloneReportData report = StandaloneReportData.of(history);
        JsonNode stored = Json.read(SummaryCodec.encode(report.summary()));
        JsonNode plain = Json.tree(Map.of("report", report, "manifest", manifest, "events", events, "forText", stored));
        ObjectNode data = (ObjectNode) (anonymize ? Html.anonymize(plain) : plain);
        Summary summary = SummaryCodec.decode(data.remove("forText").toString());
        String listed = EventsText.render(data.path("events"));
        return Html.standalone(
                "pgsoak run " + history.run().id(),
                SummaryText.render(summary)
                        + (listed.isEmpty() ? "" : "\nEvents, in UTC\n" + listed)
                        + "\n" + SetupText.render(data.path("manifest"))
                        + "\nThe charts need JavaScript.",
                data);
    }
}
