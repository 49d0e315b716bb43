package io.pgsoak.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.model.Event;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import io.pgsoak.run.control.Command;
import io.pgsoak.run.control.Controls;
import io.pgsoak.store.Store;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.time.Duration;

/** Starts a run and steers it. Nothing here takes a target, a file, SQL or a command. */
@Path("/runs")
@Produces(MediaType.APPLICATION_JSON)
public final class ControlResource {
    /** A run that is on its way. It gets its id when its load begins. */
    public record Starting(String state, String text) {}

    private final Store store;
    private final Controls controls;
    private final Starter starter;

    ControlResource(Store store, Controls controls, Starter starter) {
        this.store = store;
        this.controls = controls;
        this.starter = starter;
    }

    @POST
    public Response start(InputStream body) throws InterruptedException {
        ObjectNode figures = Body.read(body, "duration", "rate", "clients");
        // As text, like the flags. A number such as 1e999999999 is then refused, where it would be written out in full.
        figures.properties().stream()
                .filter(field -> field.getValue().isNumber())
                .forEach(field ->
                        field.setValue(TextNode.valueOf(field.getValue().asText())));
        try {
            LoadConfig load = starter.start(figures).load();
            Duration duration = load.duration();
            String text = "A run is starting: " + (load.onlyWatches() ? "watching only" : load.describe())
                    + (duration == null ? ", until it is stopped." : ", for " + Words.duration(duration) + ".");
            return Response.accepted(new Starting("starting", text)).build();
        } catch (Starter.Busy e) {
            throw conflict(e);
        }
    }

    @POST
    @Path("/{id}/stop")
    public Event stop(@PathParam("id") String id, InputStream body) {
        Body.read(body);
        return apply(id, new Command.End());
    }

    @POST
    @Path("/{id}/pause")
    public Event pause(@PathParam("id") String id, InputStream body) {
        Body.read(body);
        return apply(id, new Command.Pause());
    }

    @POST
    @Path("/{id}/resume")
    public Event resume(@PathParam("id") String id, InputStream body) {
        Body.read(body);
        return apply(id, new Command.Resume());
    }

    @POST
    @Path("/{id}/rate")
    public Event rate(@PathParam("id") String id, InputStream body) {
        JsonNode rate = Body.read(body, "rate").path("rate");
        if (!rate.isNumber() && !rate.isNull()) {
            throw SoakException.badInput(
                    "The body needs a rate.",
                    "Send {\"rate\": 500}, or {\"rate\": null} for as fast as the server goes.");
        }
        return apply(id, new Command.Rate(rate.isNull() ? null : Double.valueOf(rate.doubleValue())));
    }

    @POST
    @Path("/{id}/notes")
    public Event note(@PathParam("id") String id, InputStream body) {
        JsonNode text = Body.read(body, "text").path("text");
        if (!text.isTextual()) {
            throw SoakException.badInput("The body needs a text.", "Send {\"text\": \"Raised max_wal_size\"}.");
        }
        return apply(id, new Command.Note(text.asText()));
    }

    private Event apply(String id, Command command) {
        String found = store.read(id, archive -> archive.run().id()).orElseThrow(() -> RunsResource.notFound(id));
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
