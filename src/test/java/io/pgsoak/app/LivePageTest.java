package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Event;
import io.pgsoak.report.Summary;
import io.pgsoak.report.compare.CompareOptions;
import io.pgsoak.report.compare.ComparedRun;
import io.pgsoak.report.compare.Comparer;
import io.pgsoak.report.compare.ComparisonGroups;
import io.pgsoak.report.compare.Side;
import io.pgsoak.report.page.ComparisonPage;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The page on a real soak, whose users have tried their worst in every name. */
class LivePageTest extends BrowserCase {
    private static final String IMAGE = "<img src=x onerror=alert(1)>";
    private static final String SCRIPT = "</script><script>alert(2)</script>";

    /** When the note was made, and when the lock was seen. */
    private List<Long> moments;

    @Test
    void aRunIsSteeredReportedAndComparedAndEveryNameStaysText() throws Throwable {
        try (TestServer server = TestServer.withData()) {
            TestDatabase database = server.loadedDatabase();
            database.execute(
                    "CREATE TABLE pgsoak.\"" + IMAGE + "\" AS SELECT generate_series(1, 300000) n",
                    "DELETE FROM pgsoak.\"" + IMAGE + "\"");
            String[] settings = {
                "target.url=" + database.url(), "sampling.interval=1s", "sampling.queries.mine=SELECT 4711 + 1"
            };
            String first;
            try (LiveSoak soak = new LiveSoak(directory, settings).awaitSeconds(3)) {
                serverProvider =
                        new Site(soak.context().dataDir(), soak.context().controls());
                browser.open(serverProvider.url());
                apply(soak, database);
                first = soak.awaitEnd().id();
            }
            browser.awaitText("#verdict", "Stopped");
            assertNamesAreText();

            browser.saveDownloadsIn(directory);
            browser.press("Report…").find("[name=anonymize]").click();
            browser.press("Save it");
            Path saved = directory.resolve("pgsoak-" + first + ".html");
            Await.until("the report is saved", () -> Files.exists(saved));
            assertThat(saved).content().contains(first).doesNotContain("127.0.0.1", "4711 + 1");

            String report = Files.readString(directory.resolve("reports/" + first + ".html"));
            assertThat(report)
                    .contains("127.0.0.1", "4711 + 1")
                    .doesNotContain(":" + database.address().password() + "@", serverProvider.token());
            openFile(report);
            assertNamesAreText();
            assertThat(browser.photograph("report").text("#verdict")).doesNotContain("Report…");
            assertThat(browser.requests()).hasSize(1);

            try (LiveSoak again =
                    new LiveSoak(directory, settings[0], settings[1], "workload.clients=3").awaitSeconds(2)) {
                compare(first, again.end().id(), again.context().store());
            }
        }
    }

    private void apply(LiveSoak soak, TestDatabase database) throws Throwable {
        browser.press("Note…")
                .type(SCRIPT + IMAGE, Keys.ENTER)
                .awaitText("dialog + dialog", "Enter the token")
                .type(serverProvider.token(), Keys.ENTER);
        browser.awaitText("#toasts", "The note is on the timeline");
        try (Handle blocker = database.jdbi().open()) {
            blocker.execute("SELECT set_config('application_name', ?, false)", SCRIPT);
            soak.after(() -> blocker.begin().execute("LOCK pgsoak.warehouse"), Event.Kind.BLOCKING);
            blocker.rollback();
        }
        browser.press("Rate…").awaitText("dialog", "It is 50 tps now").type(Keys.ENTER);
        assertThat(browser.count("dialog input:invalid"))
                .as("an empty field orders nothing")
                .isEqualTo(1);
        browser.type("0", Keys.ENTER).awaitText("dialog [role=alert]", "rate");
        assertThat(browser.errors()).singleElement().asString().contains("status of 400");
        browser.type(Keys.BACK_SPACE, "40", Keys.ENTER)
                .awaitText("#toasts", "from 50 tps to 40 tps")
                .awaitText("#verdict", "Rate: 40 tps");
        assertThat(browser.text("#verdict")).doesNotContain("50 tps");
        browser.press("Rate…").find("[name=flatOut]").click();
        browser.press("Change it").awaitText("#verdict", "Rate: flat out");
        soak.awaitSeconds(1);
        browser.press("Pause").awaitText("#verdict", "Paused").press("Resume").awaitText("#verdict", "Running");
        soak.awaitSeconds(1);
        browser.press("Stop…").press("Stop it");
        assertThat(soak.awaitEnd().orders())
                .extracting(Summary.Order::kind)
                .containsExactly("note", "rate_changed", "rate_changed", "paused", "unpaused", "stop_ordered");
        moments = Stream.of(Event.Kind.NOTE, Event.Kind.BLOCKING)
                .map(kind -> soak.events(kind).get(0).at().getEpochSecond())
                .toList();
    }

    private void assertNamesAreText() throws Exception {
        browser.script("[...document.querySelectorAll('button.more')].forEach(more => more.click())");
        browser.press("pgsoak.\"" + IMAGE + "\"").awaitText(".history h3", IMAGE);
        assertThat(browser.text("#events")).contains(SCRIPT + IMAGE);
        browser.script("location.hash = 'at=" + moments.get(0) + "'");
        browser.awaitText(".moment", SCRIPT + IMAGE).script("location.hash = 'at=" + moments.get(1) + "'");
        browser.awaitText(".moment", "(" + SCRIPT);
        assertThat(browser.count("img")).isZero();
        assertThat(browser.count("script")).isEqualTo(2);
    }

    private void compare(String first, String second, Store store) throws Exception {
        browser.open(serverProvider.url())
                .press("All runs")
                .press("Put " + first + " on side A")
                .press("Put " + second + " on side B")
                .press("Compare");
        browser.awaitText("#differences", "clients")
                .press("By transactions done")
                .await("location.hash.includes('axis=transactions')")
                .photograph("comparison");
        assertThat(browser.text("[data-chart=tps] .legend")).contains("A", "B");

        List<Side> sides =
                ComparisonGroups.sides(List.of("<img src>=" + first, second), id -> store.read(id, ComparedRun::of));
        openFile(ComparisonPage.html(ComparisonPage.anonymous(Comparer.compare(sides, CompareOptions.NONE))));
        assertThat(browser.text("#conclusion")).contains("host_1").doesNotContain("127.0.0.1");
        assertThat(browser.text("#measures")).contains("<img src>", "Throughput");
        assertThat(browser.count("img")).isZero();
    }
}
