package io.pgsoak.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgsoak.report.page.Html;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** The page. It holds no data, so one who lacks the token gets it too, and is asked for the token by it. */
final class PageServlet extends HttpServlet {
    private static final byte[] PAGE = Html.livePage().getBytes(UTF_8);

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("text/html; charset=utf-8");
        response.setHeader("Content-Security-Policy", "frame-ancestors 'none'");
        response.setHeader("Cache-Control", "no-cache");
        response.getOutputStream().write(PAGE);
    }
}
