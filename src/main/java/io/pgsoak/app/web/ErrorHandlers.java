package io.pgsoak.app.web;

import io.dropwizard.core.setup.Environment;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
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
}
