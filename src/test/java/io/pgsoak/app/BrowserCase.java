package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pgsoak.testing.Browser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Tests in a real browser. Each fails on any complaint of the console, and on a request to anyone but its daemon. */
abstract class BrowserCase {
    static Browser browser;

    @TempDir
    Path directory;

    /** The daemon, which a test starts if it needs one. */
    Site serverProvider;

    @BeforeAll
    static void startBrowser() {
        assumeTrue(Browser.isInstalled(), "The page is not tested: chromium and chromedriver are not on the PATH.");
        browser = new Browser();
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void nothingWentWrongOrAstray() {
        browser.screen(1280, 800, "light").leave();
        List<String> errors = browser.errors();
        List<String> requests = browser.requests();
        if (serverProvider != null) {
            serverProvider.close();
        }
        assertThat(errors).isEmpty();
        assertThat(requests)
                .isNotEmpty()
                .allMatch(url -> url.startsWith(directory.toUri().toString())
                        || (serverProvider != null && url.startsWith(serverProvider.url())));
    }

    /** Opens some HTML from a file, and holds it to asking for nothing at all. */
    void openFile(String html) throws Exception {
        Path file = Files.writeString(directory.resolve("saved.html"), html);
        browser.leave();
        assertThat(browser.requests()).allMatch(url -> serverProvider != null && url.startsWith(serverProvider.url()));
        browser.open(file.toUri());
    }

    /** Whether the canvas of a chart has anything but its grid in a small square, at a share of its width and height. */
    static boolean isPainted(String chart, double across, double down) {
        return (Boolean) browser.script("""
                const [chart, across, down] = arguments;
                const { offsetLeft, offsetTop, clientWidth, clientHeight } = document.querySelector(`[data-chart=${chart}] .u-over`);
                const copy = new OffscreenCanvas(6, 6).getContext("2d");
                const canvas = document.querySelector(`[data-chart=${chart}] canvas`);
                copy.drawImage(canvas, Math.round(3 - offsetLeft - across * clientWidth), Math.round(3 - offsetTop - down * clientHeight));
                const { data } = copy.getImageData(0, 0, 6, 6);
                return data.some((red, at) => at % 4 === 0 && data[at + 3] > 40 && data[at + 2] - red > 60);
                """, chart, across, down);
    }
}
