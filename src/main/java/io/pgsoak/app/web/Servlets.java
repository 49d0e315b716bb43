package io.pgsoak.app.web;

import com.codahale.metrics.health.HealthCheck;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jersey.errors.ErrorMessage;
import io.pgsoak.app.metrics.Meters;
import io.pgsoak.report.text.Json;
import jakarta.servlet.http.HttpServlet;
import java.util.Map;

/** The routes outside the API: the page, {@code /metrics} and {@code /health}. */
public final class Servlets {
    private static final String JSON = "application/json";

    private Servlets() {}

    public static void register(Environment environment, Meters meters, HealthCheck health) {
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
