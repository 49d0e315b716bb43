package io.pgsoak.app.web;

import static io.swagger.v3.oas.annotations.media.Schema.AdditionalPropertiesValue.FALSE;
import static io.swagger.v3.oas.annotations.media.Schema.RequiredMode.NOT_REQUIRED;
import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.pgsoak.config.Config;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.model.Event;
import io.pgsoak.model.SoakException;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.store.Store;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import org.glassfish.jersey.server.CloseableService;
import org.jspecify.annotations.Nullable;

/** Starts a run and controls it. Nothing here takes a target, a file, SQL or a command. */
@Path("/runs")
@Produces(APPLICATION_JSON)
public final class ControlResource {
    /** A run that is on its way. It gets its id when its load begins. */
    public record Starting(String state, String text) {}

    @Schema(description = "What is to differ from the configured run", additionalProperties = FALSE)
    record Load(
            @Schema(description = "Such as 90s, 7d or forever", requiredMode = NOT_REQUIRED)
            String duration,

            @Schema(description = RATE, minimum = MIN_RATE, maximum = MAX_RATE, requiredMode = NOT_REQUIRED) @Nullable
            Double rate,

            @Schema(minimum = "1", maximum = "10000", requiredMode = NOT_REQUIRED)
            int clients,

            @Schema(description = "What to call the run", maxLength = Config.MAX_LABEL, requiredMode = NOT_REQUIRED)
            @Nullable
            String label) {}

    @Schema(additionalProperties = FALSE)
    record Rate(
            @Schema(description = RATE, minimum = MIN_RATE, maximum = MAX_RATE) @Nullable
            Double rate) {}

    @Schema(additionalProperties = FALSE)
    record Note(
            @Schema(description = "Up to 2,000 characters") String text) {}

    private static final String RATE = "Transactions a second, or null for as fast as the server goes";
    private static final String MIN_RATE = "0.001";
    private static final String MAX_RATE = "100000000";

    private final Store store;
    private final Controls controls;
    private final RunStarter starter;

    public ControlResource(Store store, Controls controls, RunStarter starter) {
        this.store = store;
        this.controls = controls;
        this.starter = starter;
    }

    @POST
    @Operation(operationId = "startRun", summary = "Start the configured run, in a server that is idle")
    @RequestBody(content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = Load.class)))
    @ApiResponse(
            responseCode = "202",
            description = "The run is on its way. It is listed once its data is loaded",
            content = @Content(schema = @Schema(implementation = Starting.class)))
    public Response start(@Parameter(hidden = true) InputStream body) throws InterruptedException {
        ObjectNode figures = RequestBodies.read(body, Load.class);
        // As text, like the flags. A number such as 1e999999999 is then refused, where it would be written out in full.
        figures.properties().stream()
                .filter(field -> field.getValue().isNumber())
                .forEach(field ->
                        field.setValue(TextNode.valueOf(field.getValue().asText())));
        try {
            LoadConfig load = starter.start(figures).load();

            String text = "A run is starting: " + (load.onlyWatches() ? "watching only" : load.describe()) + ", "
                    + load.describeEnd() + ".";
            return Response.accepted(new Starting("starting", text)).build();
        } catch (RunStarter.Busy e) {
            throw conflict(e);
        }
    }

    @POST
    @Path("/{id}/stop")
    @Operation(operationId = "stopRun", summary = "End the run for good")
    public Event stop(
            @PathParam("id") String id,
            @Parameter(hidden = true) InputStream body,
            @Context CloseableService afterAnswer) {
        RequestBodies.readNone(body);
        return controls.stopOutsideLoad(id.equals(Store.LATEST) ? null : id, work -> afterAnswer.add(work::run))
                .orElseGet(() -> apply(id, new OperatorCommand.End()));
    }

    @POST
    @Path("/{id}/pause")
    @Operation(operationId = "pauseRun", summary = "Hold the load")
    public Event pause(@PathParam("id") String id, @Parameter(hidden = true) InputStream body) {
        RequestBodies.readNone(body);
        return apply(id, new OperatorCommand.Pause());
    }

    @POST
    @Path("/{id}/resume")
    @Operation(operationId = "resumeRun", summary = "Go on after a pause")
    public Event resume(@PathParam("id") String id, @Parameter(hidden = true) InputStream body) {
        RequestBodies.readNone(body);
        return apply(id, new OperatorCommand.Resume());
    }

    @POST
    @Path("/{id}/rate")
    @Operation(operationId = "setRate", summary = "Change the rate")
    @RequestBody(
            required = true,
            content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = Rate.class)))
    public Event rate(@PathParam("id") String id, @Parameter(hidden = true) InputStream body) {
        JsonNode rate = RequestBodies.read(body, Rate.class).path("rate");
        if (!rate.isNumber() && !rate.isNull()) {
            throw SoakException.badInput(
                    "The body needs a rate.",
                    "Send {\"rate\": 500}, or {\"rate\": null} for as fast as the server goes.");
        }
        return apply(id, new OperatorCommand.Rate(rate.isNull() ? null : Double.valueOf(rate.doubleValue())));
    }

    @POST
    @Path("/{id}/notes")
    @Operation(operationId = "addNote", summary = "Put a note on the timeline")
    @RequestBody(
            required = true,
            content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = Note.class)))
    public Event note(@PathParam("id") String id, @Parameter(hidden = true) InputStream body) {
        JsonNode text = RequestBodies.read(body, Note.class).path("text");
        if (!text.isTextual()) {
            throw SoakException.badInput("The body needs a text.", "Send {\"text\": \"Raised max_wal_size\"}.");
        }
        return apply(id, new OperatorCommand.Note(text.asText()));
    }

    private Event apply(String id, OperatorCommand command) {
        String found = store.read(id, history -> history.run().id()).orElseThrow(() -> RunsResource.notFound(id));
        try {
            return controls.apply(found, command);
        } catch (Controls.Refused e) {
            throw conflict(e);
        }
    }

    private static ClientErrorException conflict(RuntimeException refusal) {
        return new ClientErrorException(refusal.getMessage(), Response.Status.CONFLICT);
    }
}
