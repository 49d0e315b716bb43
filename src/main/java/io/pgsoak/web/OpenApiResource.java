package io.pgsoak.web;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.config.Yaml;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;

/** The description of every route. A test holds {@code openapi.yml} to the real ones. */
@Path("/openapi.json")
@Produces(MediaType.APPLICATION_JSON)
public final class OpenApiResource {
    OpenApiResource() {}

    @GET
    public JsonNode describe() throws IOException {
        try (InputStream in = requireNonNull(OpenApiResource.class.getResourceAsStream("openapi.yml"))) {
            return Yaml.parse("openapi.yml", in.readAllBytes());
        }
    }
}
