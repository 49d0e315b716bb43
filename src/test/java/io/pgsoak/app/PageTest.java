package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.report.page.ReportFormat;
import io.pgsoak.testing.SimulatedRuns;
import io.pgsoak.testing.SimulatedShop;
import io.pgsoak.testing.Simulation;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The page and the report, on simulated runs. */
class PageTest extends BrowserCase {
    private static final long START = Simulation.START.getEpochSecond();

    @Test
    void anEmptyPageFillsByItselfAndSaysWhenItsDaemonIsGone() throws Exception {
        serverProvider = new Site(directory);
        browser.open(serverProvider.url())
                .awaitText("main", "No run has begun yet")
                .photograph("empty");
        try (Simulation run = new Simulation(directory, "workload.duration=1h")) {
            browser.awaitText("#timeline", "Nothing has been measured yet");
            run.run(90, second -> 120);
            browser.awaitText("#verdict", "Running for 1m30s of 1h, 58m30s left")
                    .awaitText("#figures", "120 tps");
        }
        assertThat(browser.errors()).isEmpty();

        serverProvider.close();
        browser.awaitText(".banner", "pgsoak does not answer");
        assertThat(browser.text("#verdict")).contains("1m30s");
        serverProvider = new Site(
                directory,
                "server.connector.port=" + URI.create(serverProvider.url()).getPort());
        browser.await("!document.querySelector('.banner').textContent");
        assertThat(browser.errors())
                .isNotEmpty()
                .allMatch(error -> error.contains("net::ERR_") || error.contains("503"));
    }

    @Test
    void theProjectionIsDrawnOnFromTheMeasuredSizeAndScored() throws Exception {
        new SimulatedShop()
                .run(directory, 1800, "workload.duration=30m", "target.diskCapacity=20GB")
                .close();
        serverProvider = new Site(directory);
        browser.open(serverProvider.url()).awaitText("#projection", "The disk is full on day 13");
        browser.script("document.querySelector('#projection').scrollIntoView()");
        browser.photograph("projection");

        assertThat(browser.text("#projection"))
                .contains("Gives way", "The database over 30d", "The projection from the first 3m");
        assertThat(browser.script("""
                        const [measured, projected] = document.querySelectorAll('#projection polyline');
                        const [end, start] = [[...measured.points].at(-1), projected.points[0]];
                        return Math.hypot(end.x - start.x, end.y - start.y) < 1 && end.x > 100 && projected.getBBox().width > 350
                          && document.querySelector('#projection polygon').getBBox().height > 20""")).isEqualTo(true);
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void aSickRunIsExplainedOnTheFirstScreenAndCanBeExploredByPointerAndKeyboard() throws Exception {
        SimulatedRuns.withoutVacuum(directory).close();
        serverProvider = new Site(directory);
        browser.open(serverProvider.url()).photograph("sick");
        assertThat(browser.text("#verdict")).contains("does not keep up");
        assertThat(browser.text("#checks .chips .badge")).isEqualTo("✕ vacuum");
        assertThat(browser.text("#findings")).contains("Vacuum behind on pgsoak.stock", "autovacuum is off", "Advice");
        assertThat(List.of("#checks", "#figures .spark svg", "#findings dd:last-child", "[data-chart=throughput]"))
                .allMatch(browser::isOnScreen);
        browser.find("#checks summary").click();
        assertThat(browser.text("#checks dl > div")).contains("failing", "vacuum", "autovacuum = off");
        assertThat(browser.text("[data-chart=dead_rows] .legend"))
                .as("no values without a cursor")
                .doesNotContainPattern("\\d");
        assertThat(isPainted("throughput", 0.3, 0.06)).isTrue();
        assertThat(isPainted("throughput", 0.55, 0.06)).as("the gap").isFalse();

        browser.pointAt("throughput", 0.25).perform();
        assertThat(browser.text("[data-chart=dead_rows] .legend"))
                .as("one cursor for all")
                .containsPattern("stock\\s*(59|60)\\d,000");
        assertThat(browser.text(".readout")).startsWith("Values at Jan 1, 00:0");
        browser.pointAt("size", 0.25)
                .clickAndHold()
                .moveByOffset(140, 0)
                .release()
                .perform();
        browser.awaitText("[data-chart=throughput] h3", "second").await("location.hash.includes('from=')");
        browser.pointAt("size", 0.5).moveToLocation(1, 1).perform();
        String zoomed = (String) browser.script("return location.href");
        assertThat(zoomed).as("a link to a time names its run").contains("run=" + Simulation.ID);
        browser.open(zoomed);
        assertThat(browser.isOnScreen("[data-chart=latency]"))
                .as("it opens at its view")
                .isTrue();
        assertThat(browser.text(".readout")).matches("Jan 1, 00:0(4:5|5:0)\\d to 00:0[89]:\\d\\d UTC");

        browser.find(".area").sendKeys("0");
        browser.awaitText(".readout", "00:00:00 to 00:20:00").type(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ENTER);
        browser.awaitText(".moment", "pgsoak was not running for 2m")
                .type(Keys.ESCAPE)
                .await("document.querySelector('.moment').hidden");

        assertThat(browser.text("#relations tbody tr"))
                .as("the worst, not the largest")
                .contains(SimulatedRuns.TABLE);
        browser.press(SimulatedRuns.TABLE).awaitText(".history [data-chart=size]", "bloat");
    }

    @Test
    void itFitsAPhoneAndFollowsTheDark() throws Exception {
        SimulatedRuns.withoutVacuum(directory).close();
        serverProvider = new Site(directory);
        browser.screen(360, 740, "dark").open(serverProvider.url()).photograph("phone");
        assertThat(browser.script("return [innerWidth, document.documentElement.scrollWidth].join()"))
                .isEqualTo("360,360");
        String background = "return getComputedStyle(document.body).backgroundColor";
        assertThat(browser.script(background)).isEqualTo("rgb(15, 19, 26)");
        assertThat(browser.press("Switch between light and dark").script(background))
                .isEqualTo("rgb(243, 245, 248)");
    }

    @Test
    void oneSecondOfStallShowsAmongHours() throws Exception {
        assertStallShows(4 * 3600);
    }

    @Test
    @Tag("long")
    void oneSecondOfStallShowsInAWeek() throws Exception {
        assertStallShows(7 * 86_400);
    }

    private void assertStallShows(int seconds) throws Exception {
        int stall = seconds / 4 + 17;
        try (Simulation run =
                SimulatedRuns.withBriefStall(directory, seconds, stall).expire(Duration.ZERO)) {
            assertThat(run.alerts()).isEmpty();
            serverProvider = new Site(directory);
            browser.open(serverProvider.url());
            assertStallIsExplained(stall);
            openFile(run.read(history -> ReportFormat.HTML.of(history, false)));
            assertStallIsExplained(stall);
        }
    }

    private static void assertStallIsExplained(int stall) throws Exception {
        assertThat(isPainted("throughput", 0.25, 0.8)).isTrue();
        assertThat(isPainted("throughput", 0.35, 0.8)).isFalse();
        browser.pointAt("throughput", 0.254).click().perform();
        browser.awaitText(".moment", "waits for a lock").awaitText(".moment", "Next to nothing finished for 1 s");
        browser.press("Zoom to it").await("location.hash.includes('from=" + (START + stall - 60) + "')");
        browser.await("!document.querySelector('[data-chart=throughput] h3').innerText.includes('by ')");
    }

    @Test
    void whereReadingNeedsTheTokenThePageAsksForIt() throws Exception {
        SimulatedRuns.withoutVacuum(directory).close();
        serverProvider = new Site(directory, "access.tokenForReading=always");
        browser.open(serverProvider.url())
                .press("Enter the token")
                .type("wrong", Keys.ENTER)
                .awaitText(".banner", "not this pgsoak’s token");
        assertThat(browser.text("main")).isEmpty();
        browser.press("Enter the token")
                .type(serverProvider.token(), Keys.ENTER)
                .awaitText("#verdict", "does not keep up");
        assertThat(browser.errors()).isNotEmpty().allMatch(error -> error.contains("status of 401"));
        assertThat((String) browser.script("return location.href")).doesNotContain(serverProvider.token());
    }
}
