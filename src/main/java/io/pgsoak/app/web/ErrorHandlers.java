package io.pgsoak.app.web;

import io.dropwizard.core.setup.Environment;
import io.dropwizard.jersey.errors.ErrorMessage;
import io.pgsoak.model.SoakException;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.EnumSet;
import org.eclipse.jetty.server.Server;

/** Makes every error {@code {"code", "message"}}, whichever layer raises it. */
public final class ErrorHandlers {
    static final String NO_SUCH_ROUTE = "There is no such route. /api/v1/openapi.json lists them.";

    private ErrorHandlers() {}

    public static void install(Environment environment) {
        environment.jersey().register(new SoakExceptionMapper());
        environment.jersey().register(new JerseyErrors());
        // Dropwizard's admin routes share the port, and would hand out thread dumps and run tasks for anyone.
        Filter closed = (request, response, chain) -> ((HttpServletResponse) response).sendError(404, NO_SUCH_ROUTE);
        environment
                .admin()
                .addFilter("no-admin", closed)
                .addMappingForUrlPatterns(EnumSet.allOf(DispatcherType.class), false, "/*");
    }

    public static void install(Server server) {
        server.setErrorHandler(new JettyErrors());
    }

    /** Answers pgsoak's own errors in the format of all the API's errors. */
    private static final class SoakExceptionMapper implements ExceptionMapper<SoakException> {
        @Override
        public Response toResponse(SoakException error) {
            int status = error.kind() == SoakException.Kind.BAD_INPUT ? 400 : 503;
            return Response.status(status)
                    .type(MediaType.APPLICATION_JSON_TYPE)
                    .entity(new ErrorMessage(status, error.problem() + " " + error.hint()))
                    .build();
        }
    }

    /** Says why a request fits no resource, where Jersey would only repeat the name of the status. */
    private static final class JerseyErrors implements ExceptionMapper<ClientErrorException> {
        @Override
        public Response toResponse(ClientErrorException error) {
            Response response = error.getResponse();
            return Response.fromResponse(response)
                    .type(MediaType.APPLICATION_JSON_TYPE)
                    .entity(new ErrorMessage(response.getStatus(), message(error, response)))
                    .build();
        }

        private static String message(ClientErrorException error, Response response) {
            String given = String.valueOf(error.getMessage());
            if (!given.startsWith("HTTP " + response.getStatus())) {
                return given;
            }
            return switch (response.getStatus()) {
                case 404 -> ErrorHandlers.NO_SUCH_ROUTE;
                case 405 -> "This route takes only " + response.getHeaderString(HttpHeaders.ALLOW) + ".";
                case 406 -> "This route serves nothing that the Accept header allows.";
                case 415 -> "This route cannot read a body of that Content-Type.";
                default -> response.getStatusInfo().getReasonPhrase() + ".";
            };
        }
    }
}
