package io.pgsoak.app.web;

import io.swagger.v3.oas.annotations.Operation;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

/** What this pgsoak is doing, also before there is a run. */
@Path("/status")
@Produces(MediaType.APPLICATION_JSON)
public final class StatusResource {
    private final Activity activity;

    public StatusResource(Activity activity) {
        this.activity = activity;
    }

    @GET
    @Operation(summary = "Whether pgsoak is loading data, driving load, checking the data, idle or about to exit")
    public Activity.Status status() {
        return activity.watch();
    }
}
