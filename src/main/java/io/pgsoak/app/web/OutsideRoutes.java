package io.pgsoak.app.web;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

/** The routes outside the API's root. Servlets serve them, so Jersey does not know of them. */
@Path("/")
interface OutsideRoutes {
    @Schema(name = "Health")
    record Health(
            boolean healthy,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Schema(description = "503, as in any error")
            Integer code,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Schema(description = "Why it is not")
            String message) {}

    @GET
    @Produces(MediaType.TEXT_HTML)
    @Operation(summary = "The web page")
    String index();

    @GET
    @Path("/metrics")
    @Produces(MediaType.TEXT_PLAIN)
    @Operation(summary = "The metrics, as Prometheus text")
    String metrics();

    @GET
    @Path("/health")
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(summary = "Whether pgsoak does its job, whatever the target's health")
    @ApiResponse(responseCode = "200", description = "It does", useReturnTypeSchema = true)
    @ApiResponse(
            responseCode = "503",
            description = "The run does not advance, or its history cannot be written",
            useReturnTypeSchema = true)
    Health health();
}
