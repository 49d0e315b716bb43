package io.pgsoak.app.web;

import io.pgsoak.report.compare.CompareOptions;
import io.pgsoak.report.compare.ComparedRun;
import io.pgsoak.report.compare.Comparer;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.compare.ComparisonGroups;
import io.pgsoak.store.Store;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;

/** Runs of this history side by side. Unlike the command it takes no exported run, since that would be a file. */
@Path("/compare")
@Produces(MediaType.APPLICATION_JSON)
public final class CompareResource {
    private final Store store;

    public CompareResource(Store store) {
        this.store = store;
    }

    @GET
    @Operation(summary = "Runs side by side, the same as `pgsoak compare --json`")
    public Comparison compare(
            @Parameter(description = "2 to 8 sides, each a run or repeats, such as before=a,b,c") @QueryParam("side")
                    List<String> sides,
            @Parameter(description = "The largest loss that is no regression, such as 5% or p99=20%")
                    @QueryParam("maxRegression")
                    List<String> limits,
            @Parameter(description = "Dollars an hour, once for each side") @QueryParam("price") List<String> prices) {
        CompareOptions options = CompareOptions.parse(limits, prices);
        return Comparer.compare(ComparisonGroups.sides(sides, id -> store.read(id, ComparedRun::of)), options);
    }
}
