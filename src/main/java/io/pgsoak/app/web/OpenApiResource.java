package io.pgsoak.app.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The description of whatever is registered with Jersey. It is made when first asked for, to keep start-up short. */
@Path("/openapi.json")
@Produces(MediaType.APPLICATION_JSON)
public final class OpenApiResource {
    private @Nullable ObjectNode description;

    @GET
    @Operation(summary = "This description")
    public synchronized ObjectNode describe(@Context Configuration jersey, @Context HttpServletRequest request) {
        if (description == null) {
            Set<Class<?>> resources = Stream.concat(
                            jersey.getClasses().stream(),
                            jersey.getInstances().stream().map(Object::getClass))
                    .filter(type -> type.isAnnotationPresent(Path.class))
                    .collect(Collectors.toSet());
            description = OpenApiDocument.of(resources, request.getContextPath(), request.getServletPath());
        }
        return description;
    }
}
