package io.pgsoak.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dropwizard.jersey.errors.ErrorMessage;
import io.pgsoak.model.Format;
import io.pgsoak.report.Json;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;

/** Answers what Jetty refuses, and what a servlet fails at or passes to {@code sendError}, in place of a page of HTML. */
final class JettyErrors implements Request.Handler {
    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        response.getHeaders()
                .put(HttpHeader.CONTENT_TYPE, "application/json")
                .put(HttpHeader.CACHE_CONTROL, "no-store")
                .put("X-Content-Type-Options", "nosniff");
        String body = Json.write(new ErrorMessage(status, message(request, status)));
        response.write(true, ByteBuffer.wrap(body.getBytes(UTF_8)), callback);
        return true;
    }

    private static String message(Request request, int status) {
        if (status == HttpStatus.INTERNAL_SERVER_ERROR_500) {
            // An exception's text may hold anything.
            return "pgsoak failed to answer. This is a bug; please report it.";
        }
        if (status == HttpStatus.URI_TOO_LONG_414 || status == HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE_431) {
            int limit = request.getConnectionMetaData().getHttpConfiguration().getRequestHeaderSize();
            return "The URL and the headers together are larger than " + Format.bytes(limit) + ".";
        }
        String reason = request.getAttribute(ErrorHandler.ERROR_MESSAGE) instanceof String given && !given.isBlank()
                ? given
                : HttpStatus.getMessage(status);
        if (reason.equals(HttpStatus.getMessage(HttpStatus.BAD_REQUEST_400))) {
            return "The URL, or a header such as Accept or Content-Type, is malformed.";
        }
        return Format.oneLine(reason) + (reason.endsWith(".") ? "" : ".");
    }
}
