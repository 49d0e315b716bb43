package io.pgsoak.app.web;

import com.codahale.metrics.health.HealthCheck;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jersey.errors.ErrorMessage;
import io.pgsoak.app.metrics.Meters;
import io.pgsoak.report.text.Json;
import io.pgsoak.run.control.Controls;
import io.pgsoak.store.Store;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServlet;
import java.util.EnumSet;
import java.util.Map;

/** Every route, and what they stand on. */
public record Routes(Store store, Meters meters, RunHealthCheck health, Controls controls, RunStarter starter) {
    private static final String JSON = "application/json";

    public void install(Environment environment, AuthFilter guard) {
        environment
                .servlets()
                .addFilter("guard", guard)
                .addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/*");
        environment.jersey().register(new ControlResource(store, controls, starter));
        environment.jersey().register(new OpenApiResource());
        environment.jersey().register(new RunsResource(store));
        environment.jersey().register(new RunIdsResource(store));
        environment.jersey().register(new TimelineResource(store));
        environment.jersey().register(new CompareResource(store));
        environment.jersey().register(new SoakExceptionMapper());
        environment.healthChecks().register("run", health);

        serve(environment, "", new PageServlet());
        serve(
                environment,
                "/metrics",
                new TextServlet(
                        "text/plain; version=0.0.4; charset=utf-8",
                        () -> new TextServlet.Answer(200, meters.scrape())));
        serve(environment, "/health", new TextServlet(JSON, () -> answer(health.execute())));
        serve(
                environment,
                "/",
                new TextServlet(
                        JSON,
                        () -> new TextServlet.Answer(
                                404, Json.write(new ErrorMessage(404, ErrorHandlers.NO_SUCH_ROUTE)))));
    }

    private static TextServlet.Answer answer(HealthCheck.Result result) {
        return result.isHealthy()
                ? new TextServlet.Answer(200, Json.write(Map.of("healthy", true)))
                : new TextServlet.Answer(
                        503, Json.write(Map.of("healthy", false, "code", 503, "message", result.getMessage())));
    }

    private static void serve(Environment environment, String path, HttpServlet servlet) {
        environment.servlets().addServlet("route:" + path, servlet).addMapping(path);
    }
}
