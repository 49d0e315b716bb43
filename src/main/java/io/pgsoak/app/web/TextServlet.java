package io.pgsoak.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Supplier;

/** A route outside the API, whose answer depends on nothing in the request. */
final class TextServlet extends HttpServlet {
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
