package io.pgsoak.simulation;

import static com.google.common.base.Preconditions.checkState;

import io.pgsoak.app.Site;
import io.pgsoak.report.page.ReportFormat;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Browser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Times the page and the report on a stored run, in a real browser, beside a page that has nothing to show. */
public final class Looks {
    private static final int OPENINGS = 7;

    private Looks() {}

    /** Takes a data directory. */
    public static void main(String[] arguments) throws Exception {
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger("ROOT")).setLevel(ch.qos.logback.classic.Level.WARN);
        Path directory = Path.of(arguments[0]).toAbsolutePath();
        Store store = Store.openIfPresent(directory.resolve("history.db")).orElseThrow();
        try (Browser browser = new Browser();
                Site empty = new Site(directory.resolve("empty"));
                Site serverProvider = new Site(directory)) {
            time(browser, "an empty page", empty.url());
            time(browser, "the page", serverProvider.url());
            long began = System.nanoTime();
            Path report = Files.writeString(
                    directory.resolve("report.html"),
                    store.read(Store.LATEST, history -> ReportFormat.HTML.of(history, false))
                            .orElseThrow());
            System.out.printf(
                    "the report has %.2f MB, and took %.1f s to write%n",
                    (double) Files.size(report) / 1e6, (double) (System.nanoTime() - began) / 1e9);
            time(browser, "the report", report.toUri().toString());
            checkState(browser.errors().isEmpty(), "the console has complained");
        }
    }

    private static void time(Browser browser, String name, String url) throws Exception {
        List<Long> millis = new ArrayList<>();
        for (int i = 0; i < OPENINGS; i++) {
            millis.add((Long)
                    browser.open(url).script("return Math.round(performance.getEntriesByName('drawn')[0].startTime)"));
        }
        System.out.printf(
                "%s opens in %d ms the first time, and in a median of %d ms; all: %s%n",
                name, millis.get(0), millis.stream().sorted().toList().get(OPENINGS / 2), millis);
    }
}
