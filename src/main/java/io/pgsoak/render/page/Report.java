package io.pgsoak.render.page;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.history.Archive;
import io.pgsoak.model.Labelled;
import io.pgsoak.render.Json;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.timeline.Dossier;
import io.pgsoak.report.timeline.Grain;
import io.pgsoak.report.timeline.Timelines;
import java.time.Instant;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A run as a document to pass around. */
public enum Report implements Labelled {
    HTML,
    MARKDOWN;

    /** Takes whether to hide host names and query texts. */
    public String of(Archive archive, boolean anonymize) {
        Anonymizer anonymizer = new Anonymizer(archive.run().setup().target());
        JsonNode manifest = Json.read(Summarizer.manifest(archive));
        if (this == MARKDOWN) {
            return new Markdown(anonymize ? anonymizer::text : UnaryOperator.identity())
                    .render(
                            Summarizer.summarize(archive),
                            Timelines.ofRun(archive, Instant.EPOCH, Archive.FOR_EVER, Grain.SCREEN),
                            anonymize ? anonymizer.tree(manifest) : manifest);
        }
        Dossier dossier = Dossier.of(archive);
        JsonNode data = Json.tree(Map.of("report", dossier, "manifest", manifest));
        Summary summary = dossier.summary();
        String gist = "The run is " + summary.verdict().label() + ". " + summary.verdictReason()
                + " The charts need JavaScript.";
        return Html.standalone(
                "pgsoak run " + summary.id(),
                anonymize ? anonymizer.text(gist) : gist,
                anonymize ? anonymizer.tree(data) : data);
    }
}
