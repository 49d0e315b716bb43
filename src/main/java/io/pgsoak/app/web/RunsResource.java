package io.pgsoak.app.web;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Json;
import io.pgsoak.report.RunListing;
import io.pgsoak.report.SeriesQuery;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.compare.ListedRun;
import io.pgsoak.store.Store;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The runs and their history. */
@Path("/runs")
@Produces(MediaType.APPLICATION_JSON)
public final class RunsResource {
    static final int MAX_RUNS = 1000;
    private static final int MAX_EVENTS = 20_000;

    private final Store store;

    /** A run that has ended stays as it is, and its summary is work. */
    private final Cache<String, ListedRun> ended =
            CacheBuilder.newBuilder().maximumSize(MAX_RUNS).build();

    public RunsResource(Store store) {
        this.store = store;
    }

    @GET
    @Operation(operationId = "listRuns", summary = "The runs, newest first")
    public List<RunListing> runs(
            @Parameter(schema = @Schema(implementation = Integer.class, minimum = "1", maximum = "" + MAX_RUNS))
                    @QueryParam("limit")
                    @DefaultValue("100")
                    String limit) {
        return ListedRun.listings(store.runs(QueryParams.limit(limit, MAX_RUNS)).stream()
                .map(this::listed)
                .toList());
    }

    @GET
    @Path("/{id}")
    @Operation(summary = "A run's summary, the same as `pgsoak report --json`")
    public Summary summary(@PathParam("id") String id) {
        return read(id, Summarizer::summarize);
    }

    @GET
    @Path("/{id}/manifest")
    @Operation(summary = "The server, its settings, the machines and the seeds")
    public JsonNode manifest(@PathParam("id") String id) {
        return Json.read(read(id, Summarizer::manifest));
    }

    @GET
    @Path("/{id}/series")
    @Operation(summary = "The timeline, in at most 25,000 steps and 150,000 points")
    public SeriesQuery.Result series(
            @PathParam("id") String id,
            @Parameter(
                            description = "By default, all that have no relation label",
                            array = @ArraySchema(schema = @Schema(implementation = Metric.class)))
                    @QueryParam("name")
                    List<String> names,
            @QueryParam("from") @Nullable String from,
            @QueryParam("to") @Nullable String to,
            @Parameter(description = "Whole seconds, such as 10, 10s or 5m") @QueryParam("step") @Nullable
                    String step) {
        QueryParams.Range range = QueryParams.range(from, to);
        Set<Metric> metrics = QueryParams.metrics(names);
        Duration length = QueryParams.step(step);
        return read(id, history -> SeriesQuery.run(history, metrics, range.from(), range.to(), length));
    }

    @GET
    @Path("/{id}/alerts")
    @Operation(summary = "The alerts that were firing at some time in the range")
    public List<AlertView> alerts(
            @PathParam("id") String id,
            @QueryParam("from") @Nullable String from,
            @QueryParam("to") @Nullable String to) {
        QueryParams.Range range = QueryParams.range(from, to);
        return AlertView.all(read(id, RunHistory::alerts)).stream()
                .filter(alert -> alert.firedAt().isBefore(range.to())
                        && !requireNonNullElse(alert.resolvedAt(), Instant.MAX).isBefore(range.from()))
                .toList();
    }

    @GET
    @Path("/{id}/events")
    @Operation(summary = "The events in the range")
    public List<Event> events(
            @PathParam("id") String id,
            @QueryParam("from") @Nullable String from,
            @QueryParam("to") @Nullable String to,
            @Parameter(
                            description = "By default, all",
                            array = @ArraySchema(schema = @Schema(implementation = Event.Kind.class)))
                    @QueryParam("kind")
                    List<String> kinds,
            @Parameter(schema = @Schema(implementation = Integer.class, minimum = "1", maximum = "" + MAX_EVENTS))
                    @QueryParam("limit")
                    @DefaultValue("10000")
                    String limit) {
        Set<Event.Kind> wanted = QueryParams.kinds(kinds);
        QueryParams.Range range = QueryParams.range(from, to);
        int most = QueryParams.limit(limit, MAX_EVENTS);
        return read(id, history -> history.events(wanted, range.from(), range.to(), most));
    }

    private ListedRun listed(Run run) {
        ListedRun listed = requireNonNullElseGet(ended.getIfPresent(run.id()), () -> read(run.id(), ListedRun::new));
        if (listed.hasEnded()) {
            ended.put(run.id(), listed);
        }
        return listed;
    }

    private <T> T read(String id, Function<RunHistory, T> reader) {
        return store.read(id, reader).orElseThrow(() -> notFound(id));
    }

    static NotFoundException notFound(String id) {
        return new NotFoundException(
                id.equals(Store.LATEST) ? "No run has begun yet." : "There is no run " + Format.quote(id) + ".");
    }
}
