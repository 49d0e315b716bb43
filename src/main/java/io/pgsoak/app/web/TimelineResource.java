package io.pgsoak.app.web;

import io.pgsoak.history.RunHistory;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.page.ReportFormat;
import io.pgsoak.report.timeline.ChartResolution;
import io.pgsoak.report.timeline.Present;
import io.pgsoak.report.timeline.Stall;
import io.pgsoak.report.timeline.StallExplainer;
import io.pgsoak.report.timeline.Timeline;
import io.pgsoak.report.timeline.Timelines;
import io.pgsoak.store.Store;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A run as it is drawn: its timeline, its stalls and its report. */
@Path("/runs")
@Produces(MediaType.APPLICATION_JSON)
public final class TimelineResource {
    private static final int MAX_STALLS = 20;

    private final Store store;

    /** A report of a long run takes seconds and tens of megabytes, beside the driver. */
    private final Object oneReportAtATime = new Object();

    public TimelineResource(Store store) {
        this.store = store;
    }

    @GET
    @Path("/{id}/timeline")
    @Operation(summary = "The charts of a range, with its events and stalls, as finely as a screen shows them")
    public Timeline timeline(
            @PathParam("id") String id,
            @QueryParam("from") @Nullable String from,
            @QueryParam("to") @Nullable String to,
            @Parameter(description = "A table or an index, for its charts alone") @QueryParam("relation") @Nullable
                    String relation,
            @Parameter(
                            description = "Answer sooner, with throughput in longer steps",
                            schema = @Schema(implementation = Boolean.class))
                    @QueryParam("quick")
                    @DefaultValue("false")
                    String quick) {
        ChartResolution resolution = QueryParams.flag("quick", quick) ? ChartResolution.QUICK : ChartResolution.SCREEN;
        QueryParams.Range range = QueryParams.range(from, to);
        return read(
                id,
                history -> relation == null
                        ? Timelines.ofRun(history, range.from(), range.to(), resolution)
                        : Timelines.ofRelation(history, relation, range.from(), range.to(), resolution));
    }

    @GET
    @Path("/{id}/present")
    @Operation(summary = "The rate in force, and the figures of the last ten seconds and of the five minutes before")
    public Present present(@PathParam("id") String id) {
        return read(id, Present::of);
    }

    @GET
    @Path("/{id}/stalls")
    @Operation(summary = "The longest stalls of a range, each with its explanation")
    public List<Stall> stalls(
            @PathParam("id") String id,
            @QueryParam("from") @Nullable String from,
            @QueryParam("to") @Nullable String to,
            @Parameter(schema = @Schema(implementation = Integer.class, minimum = "1", maximum = "" + MAX_STALLS))
                    @QueryParam("limit")
                    @DefaultValue("10")
                    String limit) {
        QueryParams.Range range = QueryParams.range(from, to);
        int most = QueryParams.limit(limit, MAX_STALLS);
        return read(id, history -> StallExplainer.stalls(history, range.from(), range.to(), most));
    }

    @GET
    @Path("/{id}/report")
    @Operation(summary = "The report, as a file to save")
    @ApiResponse(
            responseCode = "200",
            description = "The report",
            content = {@Content(mediaType = "text/html"), @Content(mediaType = "text/markdown")})
    @Produces(MediaType.WILDCARD)
    public Response report(
            @PathParam("id") String id,
            @Parameter(schema = @Schema(implementation = ReportFormat.class))
                    @QueryParam("format")
                    @DefaultValue("html")
                    String format,
            @Parameter(
                            description = "Hide host names and query texts",
                            schema = @Schema(implementation = Boolean.class))
                    @QueryParam("anonymize")
                    @DefaultValue("false")
                    String anonymize,
            @Context UriInfo uri) {
        // A slip in the name of anonymize must not pass for a report that is safe to publish.
        if (!Set.of("format", "anonymize").containsAll(uri.getQueryParameters().keySet())) {
            throw SoakException.badInput(
                    "A report takes no parameter but format and anonymize.", "Check the spelling.");
        }
        ReportFormat report = QueryParams.named(ReportFormat.class, "format", format);
        boolean hidden = QueryParams.flag("anonymize", anonymize);
        boolean html = report == ReportFormat.HTML;
        synchronized (oneReportAtATime) {
            return read(
                    id,
                    history -> Response.ok(
                                    report.of(history, hidden),
                                    html ? "text/html; charset=utf-8" : "text/markdown; charset=utf-8")
                            .header(
                                    "Content-Disposition",
                                    "attachment; filename=\"pgsoak-"
                                            + history.run().id() + (html ? ".html" : ".md") + "\"")
                            .build());
        }
    }

    private <T> T read(String id, Function<RunHistory, T> reader) {
        return store.read(id, reader).orElseThrow(() -> RunsResource.notFound(id));
    }
}
