package io.pgsoak.app.web;

import io.pgsoak.model.Run;
import io.pgsoak.store.Store;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;

/** Which runs there are, without reading any of them. */
@Path("/run-ids")
@Produces(MediaType.APPLICATION_JSON)
public final class RunIdsResource {
    private final Store store;

    public RunIdsResource(Store store) {
        this.store = store;
    }

    @GET
    @Operation(summary = "The ids of the runs, newest first")
    public List<String> runIds(
            @Parameter(
                            schema =
                                    @Schema(
                                            implementation = Integer.class,
                                            minimum = "1",
                                            maximum = "" + RunsResource.MAX_RUNS))
                    @QueryParam("limit")
                    @DefaultValue("100")
                    String limit) {
        return store.runs(QueryParams.limit(limit, RunsResource.MAX_RUNS)).stream()
                .map(Run::id)
                .toList();
    }
}
