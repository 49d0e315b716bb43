package io.pgsoak.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.codahale.metrics.health.HealthCheck;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jersey.errors.ErrorMessage;
import io.pgsoak.app.metrics.Meters;
import io.pgsoak.report.Json;
import io.pgsoak.report.page.Html;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;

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

    /** The page. It holds no data, so one who lacks the token gets it too, and is asked for the token by it. */
    private static final class PageServlet extends HttpServlet {
        private static final byte[] PAGE = Html.livePage().getBytes(UTF_8);

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            response.setContentType("text/html; charset=utf-8");
            response.setHeader("Content-Security-Policy", "frame-ancestors 'none'");
            response.setHeader("Cache-Control", "no-cache");
            response.getOutputStream().write(PAGE);
        }
    }

    /** A route outside the API, whose answer depends on nothing in the request. */
    private static final class TextServlet extends HttpServlet {
        record Answer(int status, String body) {}

        private final String contentType;
        private final transient Supplier<Answer> answer;

        TextServlet(String contentType, Supplier<Answer> answer) {
            this.contentType = contentType;
            this.answer = answer;
        }

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            Answer now = answer.get();
            response.setStatus(now.status);
            response.setContentType(contentType);
            response.getOutputStream().write(now.body.getBytes(UTF_8));
        }
    }
}
