package io.pgsoak.app;

import static io.pgsoak.testing.SimulatedRuns.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.testing.SimulatedRuns;
import io.pgsoak.testing.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the page says of the present, and how it leads to the past. */
class WatchingTest extends BrowserCase {
    private static final long START = Simulation.START.getEpochSecond();

    private void open(String fragment) throws Exception {
        serverProvider = new Site(directory);
        browser.open(serverProvider.url() + fragment);
    }

    private static String figure(String title) {
        return (String) browser.script(
                "return [...document.querySelectorAll('#figures dl')].find(tile => tile.firstChild.innerText === arguments[0]).innerText.replace(/\\s+/g, ' ')",
                title);
    }

    @Test
    void theFiguresAreThoseOfThePresent() throws Exception {
        try (Simulation run = new Simulation(directory, "workload.duration=1h", "sampling.interval=1s")) {
            Simulation.Server healthy = ((Simulation.Server) second -> List.of()).orHealthy();
            run.play(600, (at, second) -> Simulation.tick(at, 30, second < 120 ? 54_000_000 : 2000), healthy);
            open("");
            assertThat(browser.text("#figures header")).contains("Now", "The 10s to 00:10:00");
            assertThat(figure("Latency, p99")).matches("Latency, p99 2(.0\\d)? ms whole run: 54(.\\d)? s");
            assertThat(figure("Size")).startsWith("Size 954 MB");

            run.run(20, second -> 0, second -> List.of(new Reading(Metric.TARGET_UP.of(), 0)));
            browser.awaitText("#figures", "the server is down").awaitText("#findings", "Server down");
            assertThat(figure("Throughput")).isEqualTo("Throughput 0 tps the server is down");
            assertThat(figure("Latency, p99")).startsWith("Latency, p99 –");
            assertThat(figure("Size")).startsWith("Size –");
            assertThat(browser.text("#findings h3")).isEqualTo("Server down");
            assertThat(browser.text("#findings header")).contains("Problem", "Since Jan 1, 00:10:00");

            run.run(30, second -> 30, healthy);
            browser.awaitText("#findings", "All are resolved")
                    .find("#findings summary")
                    .click();
            assertThat(browser.text("#findings .finding header")).contains("Resolved problem", "00:10:00, for 2");
        }
    }

    @Test
    void aHealthyRunEndsGreen() throws Exception {
        try (Simulation run = new Simulation(directory, "workload.duration=1h")) {
            run.run(3600, second -> 200, ((Simulation.Server) second -> List.of()).orHealthy())
                    .finish(new Consistency(List.of()));
        }
        open("");
        browser.photograph("sustainable");
        assertThat(browser.text("#verdict")).contains("Sustainable", "kept up").doesNotContain("wraparound", "✕", "?");
        assertThat(browser.script("return getComputedStyle(document.querySelector('#verdict')).borderTopColor"))
                .isEqualTo("rgb(23, 121, 79)");
        assertThat(browser.text("#figures")).contains("Whole run", "Mean throughput", "200 tps");
    }

    @Test
    void theRateInForceIsALine() throws Exception {
        try (Simulation run = new Simulation(directory, "workload.duration=1h", "workload.rate=100")) {
            run.run(100, second -> 100).command(new OperatorCommand.Rate(400.0)).run(100, second -> 150);
        }
        open("");
        assertThat(browser.text(".rate")).isEqualTo("Rate: 400 tps");
        assertThat(isPainted("throughput", 0.75, 0.06)).isTrue();
        assertThat(isPainted("throughput", 0.25, 0.06)).isFalse();
        browser.pointAt("throughput", 0.75).perform();
        assertThat(browser.text("[data-chart=throughput] .legend")).containsPattern("mean\\s*150\\s*rate asked\\s*400");
    }

    @Test
    void whatIsSampledInAPauseIsDrawnDuringItAndAfterIt() throws Exception {
        Simulation.Server server =
                second -> List.of(new Reading(Metric.DEAD_ROWS.of(TABLE), second < 120 ? 1000 : 500));
        try (Simulation run = new Simulation(directory, "workload.duration=1h")) {
            run.run(100, second -> 50, server).pause(6, server);
            open("");
            browser.awaitText("#verdict", "Paused");
            run.pause(95, server);
            browser.awaitText(".readout", "to 00:03:21").awaitText(".labels", "Pause");
            assertThat(figure("Throughput")).endsWith("paused");
            assertThat(isPainted("dead_rows", 0.8, 0.53)).isTrue();

            run.resume().run(99, second -> 50, server);
            browser.awaitText(".readout", "to 00:05:00");
            assertThat(isPainted("dead_rows", 0.55, 0.53)).isTrue();
            assertThat(isPainted("throughput", 0.55, 0.06)).isFalse();
            assertThat(isPainted("throughput", 0.8, 0.06)).isTrue();
        }
    }

    @Test
    void marksAreLabelledAndTheirTimeIsExplainedFromAnyView() throws Exception {
        try (Simulation run = SimulatedRuns.withBriefStall(directory, 3000, 2500)) {
            run.event(Event.of(Event.Kind.NOTE, Simulation.START.plusSeconds(600), "operator", "Deployed 4.2"));
        }
        open("");
        assertThat(browser.text(".labels")).contains("Deployed 4.2", "Stall of 1 s");
        assertThat(browser.text(".key"))
                .contains("stall or outage", "note, command or event")
                .doesNotContain("vacuum");

        browser.open(serverProvider.url() + "#from=" + (START + 550) + "&to=" + (START + 650) + "&at=" + (START + 600));
        browser.awaitText(".moment", "Deployed 4.2").press("Later").awaitText(".readout", "00:10:00 to");
        browser.press("Later")
                .awaitText(".readout", "00:10:50 to")
                .press("Later")
                .awaitText(".readout", "00:11:40 to");
        assertThat(browser.text(".labels")).isEmpty();
        assertThat(browser.text(".moment")).contains("Deployed 4.2");

        browser.press("Next stall").awaitText(".moment", "Next to nothing finished for 1 s");
        assertThat(browser.text(".readout")).startsWith("Jan 1, 00:40:5");
    }

    @Test
    void theBarLeadsToEachPartAndAdviceIsCopiedByTheStatement() throws Exception {
        SimulatedRuns.withoutVacuum(directory).close();
        open("");
        assertThat(browser.script(
                        "return [...document.querySelectorAll('#findings code')].map(code => code.innerText)"))
                .isEqualTo(List.of("ALTER SYSTEM SET autovacuum = on;", "SELECT pg_reload_conf();"));
        browser.find("#findings .copyable button").click();
        assertThat(browser.awaitText("#toasts", "Copied").clipboard()).isEqualTo("ALTER SYSTEM SET autovacuum = on;");

        assertThat(browser.isOnScreen("#setup")).isFalse();
        assertThat(browser.press("Setup").isOnScreen("#setup")).isTrue();
        assertThat(browser.press("Verdict").isOnScreen("#verdict")).isTrue();
    }

    @Test
    void aRelationsHistoryOpensOnScreenWithItsVacuums() throws Exception {
        Simulation.Server server = second -> Stream.concat(
                        IntStream.range(0, 11)
                                .mapToObj(
                                        table -> new Reading(Metric.RELATION_SIZE_BYTES.of("t" + table, "table"), 1e9)),
                        Stream.of(
                                new Reading(Metric.RELATION_SIZE_BYTES.of(TABLE, "table"), 1e8),
                                new Reading(Metric.DEAD_ROWS.of(TABLE), second % 200),
                                new Reading(Metric.AUTOVACUUMS.of(TABLE), Math.floorDiv(second, 200))))
                .toList();
        new Simulation(directory, "workload.duration=1h")
                .run(500, second -> 50, server)
                .close();
        open("");
        browser.press(TABLE).awaitText(".history .key", "vacuum");
        assertThat(browser.isOnScreen(".history [data-chart=dead_rows]")).isTrue();
        assertThat(browser.script("""
                const canvas = document.querySelector('.history .lanes canvas');
                const { data } = canvas.getContext('2d').getImageData(0, 8, canvas.width, 1);
                const green = (x) => x >= 0 && data[4 * x + 1] - data[4 * x] > 60;
                return Array.from({ length: canvas.width }, (_, x) => x).filter((x) => green(x) && !green(x - 1))
                    .map((x) => Math.round((x - 62) / (canvas.width - 86) * 10)).join();""")).as("at 200 s and 400 s of 500").isEqualTo("4,8");
        browser.open(browser.script("return location.href"));
        assertThat(browser.isOnScreen(".history [data-chart=dead_rows]")).isTrue();
    }

    @Test
    void aMonthWhoseSecondsHaveExpiredIsDrawnAndItsStallFound() throws Exception {
        int month = 30 * 86_400;
        int stall = 20 * 86_400 + 17;
        try (Simulation run = new Simulation(directory, "workload.duration=forever")) {
            run.fill(
                            month,
                            second -> second == stall ? 0 : 100,
                            second -> Math.abs(second - stall) < 600 || second > month - 8 * 3600)
                    .expire(Duration.ZERO);
            assertThat(run.read(RunHistory::remains).secondsFrom()).isAfter(Simulation.START.plus(Duration.ofDays(29)));
        }
        open("");
        assertThat(browser.photograph("month").text(".readout")).isEqualTo("Jan 1, 00:00:00 to Jan 31, 00:00:00 UTC");
        assertThat(List.of(0.02, 0.5, 0.98)).allMatch(across -> isPainted("throughput", across, 0.06));

        browser.open(serverProvider.url() + "#from=" + (START + 86_400) + "&to=" + (START + 86_400 + 1200));
        assertThat(isPainted("throughput", 0.5, 0.06)).as("from the minutes").isTrue();
        browser.press("Next stall").awaitText(".moment", "Jan 21, 00:00:17");
    }
}
