package io.pgsoak.app.web;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.core.util.Json31;
import io.swagger.v3.jaxrs2.Reader;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.integration.SwaggerConfiguration;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The OpenAPI document: what Swagger reads from the resources, and what holds for all of them. */
final class OpenApiDocument {
    private static final String ABOUT = """
            The history and the control of soaks of PostgreSQL. A change needs the token from the file `token` in the \
            data directory. Reading needs that or the one from `read-token`, where pgsoak listens on more than \
            loopback. What is not known is null, never 0. Later releases may add fields and values of enums.""";

    private static final String FAILURES = """
            A wrong request (400, 405, 406, 415), no token (401), a foreign Host or Origin or a change with the token \
            for reading (403), no such run or route (404), a request that does not fit the state of the run (409) or \
            is too large (413, 414, 431), a bug (500), or work that cannot be done (503)""";

    /** Parameters that mean the same in every route that does not say otherwise. */
    private static final Map<String, String> PARAMETERS = Map.of(
            "id", "A run's id, or `latest`",
            "from", "An ISO-8601 time, or seconds since 1970. By default the run's start",
            "to", "The like, and not included. By default the run's end");

    @Schema(name = "Error")
    record Failure(@Schema(description = "The HTTP status") int code, String message) {}

    private final Schemas schemas = new Schemas();
    private final SortedMap<String, JsonNode> paths = new TreeMap<>();

    private OpenApiDocument() {}

    /**
     * Describes some resources, and the routes outside them. Swagger keeps its converters in a global, hence the lock.
     *
     * @param context the path under which everything is served
     * @param root the path below that under which the resources are
     */
    static synchronized ObjectNode of(Set<Class<?>> resources, String context, String root) {
        OpenApiDocument description = new OpenApiDocument();
        ModelConverter converter = (type, unused, chain) -> Json31.mapper()
                .convertValue(
                        description.schemas.ofAnnotated(type.getType(), type.getCtxAnnotations()),
                        io.swagger.v3.oas.models.media.Schema.class);
        ModelConverters.getInstance(true).addConverter(converter);
        try {
            description.read(Set.of(OutsideRoutes.class), "");
            description.read(resources, root);
        } finally {
            ModelConverters.getInstance(true).removeConverter(converter);
        }
        return description.document(context);
    }

    private void read(Set<Class<?>> resources, String root) {
        Reader reader = new Reader(new SwaggerConfiguration().openAPI31(true));
        JsonNode read = Json31.mapper().valueToTree(reader.read(resources));
        for (Map.Entry<String, JsonNode> path : read.path("paths").properties()) {
            path.getValue().properties().forEach(method -> complete(method.getKey(), (ObjectNode) method.getValue()));
            paths.put(root + path.getKey(), path.getValue());
        }
    }

    private static void complete(String method, ObjectNode operation) {
        ObjectNode responses = operation.withObjectProperty("responses");
        // Swagger files what a method returns under "default".
        if (responses.remove("default") instanceof ObjectNode returned) {
            responses.set("200", returned.put("description", "Done"));
        }
        responses.putObject("default").put("$ref", "#/components/responses/Error");
        if (!method.equals("get")) {
            operation.putArray("security").addObject().putArray("token");
        }
        for (JsonNode parameter : operation.path("parameters")) {
            String meaning = PARAMETERS.get(parameter.path("name").asText());
            if (meaning != null && !parameter.has("description")) {
                ((ObjectNode) parameter).put("description", meaning);
            }
        }
    }

    private ObjectNode document(String context) {
        ObjectNode document = Json31.mapper().createObjectNode().put("openapi", "3.1.0");
        document.putObject("info").put("title", "pgsoak").put("version", "1").put("description", ABOUT);
        document.putArray("servers").addObject().put("url", context.isEmpty() ? "/" : context);
        document.putArray("security").add(document.objectNode()).addObject().putArray("token");
        document.withArray("security").addObject().putArray("readToken");
        document.putObject("paths").setAll(paths);
        document.withObject("/components/securitySchemes/token")
                .put("type", "http")
                .put("scheme", "bearer");
        document.withObject("/components/securitySchemes/readToken")
                .put("type", "http")
                .put("scheme", "bearer")
                .put("description", "From the file `read-token`. It can only read.");
        document.withObject("/components/responses/Error")
                .put("description", FAILURES)
                .putObject("content")
                .putObject("application/json")
                .set("schema", schemas.of(Failure.class));
        document.withObject("/components/schemas").setAll(schemas.components());
        return document;
    }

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
}
