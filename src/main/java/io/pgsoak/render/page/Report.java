package io.pgsoak.render.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.history.Archive;
import io.pgsoak.model.Labelled;
import io.pgsoak.render.Json;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.SummaryCodec;
import io.pgsoak.report.timeline.Dossier;
import io.pgsoak.report.timeline.Grain;
import io.pgsoak.report.timeline.Timeline;
import io.pgsoak.report.timeline.Timelines;
import java.time.Instant;
import java.util.Map;

/** A run as a document to pass around. */
public enum Report implements Labelled {
    HTML,
    MARKDOWN;

    /** A run's summary and its manifest, with the same aliases in both. */
    public record Anonymous(Summary summary, JsonNode manifest) {
        public static Anonymous of(Archive archive) {
            ObjectNode both = JsonNodeFactory.instance.objectNode();
            both.set("summary", Json.read(SummaryCodec.encode(Summarizer.summarize(archive))));
            JsonNode hidden = Html.anonymize(both.set("manifest", Json.read(Summarizer.manifest(archive))));
            return new Anonymous(SummaryCodec.decode(hidden.path("summary").toString()), hidden.path("manifest"));
        }
    }

    /** Takes whether to replace names, notes and statements. */
    public String of(Archive archive, boolean anonymize) {
        JsonNode manifest = Json.read(Summarizer.manifest(archive));
        if (this == MARKDOWN) {
            Timeline timeline = Timelines.ofRun(archive, Instant.EPOCH, Archive.FOR_EVER, Grain.SCREEN);
            if (!anonymize) {
                return new Markdown().render(Summarizer.summarize(archive), timeline, manifest);
            }
            Anonymous hidden = Anonymous.of(archive);
            return new Markdown().render(hidden.summary(), timeline, hidden.manifest());
        }
        JsonNode plain = Json.tree(Map.of("report", Dossier.of(archive), "manifest", manifest));
        JsonNode data = anonymize ? Html.anonymize(plain) : plain;
        JsonNode summary = data.at("/report/summary");
        return Html.standalone(
                "pgsoak run " + archive.run().id(),
                "The run is " + summary.path("verdict").asText() + ". "
                        + summary.path("verdictReason").asText() + " The charts need JavaScript.",
                data);
    }
}
