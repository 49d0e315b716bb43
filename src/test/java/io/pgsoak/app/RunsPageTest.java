package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.model.Run;
import io.pgsoak.report.Json;
import io.pgsoak.store.RunWriter;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RunsPageTest extends BrowserCase {
    private static final String ROW = "#runs tbody tr:nth-child(%d)";

    /** Adds a run without load, which is newer than those with lower numbers. */
    private static void add(Store store, int number, ObjectNode configuration, Map<String, String> settings) {
        Instant start = Simulation.START.plusSeconds(100L * number);
        String manifest = Json.write(Map.of("server", Map.of("settings", settings)));
        String id = "run-" + number;
        store.create(new Run(
                id,
                start,
                new Run.Setup(
                        "simulated",
                        "18.0",
                        "TPC-C, 2 warehouses, 4 clients",
                        null,
                        false,
                        configuration.toString(),
                        manifest),
                null));
        try (RunWriter writer = store.writer(id)) {
            writer.end(Run.Ending.finished(start, null));
        }
    }

    private void open() throws Exception {
        serverProvider = new Site(directory);
        browser.open(serverProvider.url() + "#view=runs").awaitText("#runs tbody", "run-1");
    }

    @Test
    void runsAreToldApartByTheirLabelsAndSettings() throws Exception {
        try (Simulation run = new Simulation(directory, "label=<b>before</b>", "limits.minTps=1")) {
            run.play(5, (at, second) -> Simulation.tick(at, 100, 12_000), second -> List.of())
                    .finish(null);
            ObjectNode older = Configs.of("label=after", "workload.duration=1h").masked();
            older.withObjectProperty("workload").remove("pathsFrom");
            add(run.store(), 1, older, Map.of("synchronous_commit", "off", "port", "5433"));
        }
        open();
        assertThat(browser.text(ROW.formatted(1))).contains("after");
        assertThat(browser.text(ROW.formatted(1) + " td:nth-child(6)")).isEqualTo("synchronous_commit = off");
        assertThat(browser.text(ROW.formatted(2))).contains("<b>before</b>", "12 ms", "synchronous_commit = default");
    }

    @Test
    void amongManyDifferencesThoseFromTheNeighboursComeFirst() throws Exception {
        try (Simulation run = new Simulation(directory)) {
            for (int number = 1; number <= 100; number++) {
                Map<String, String> settings = new HashMap<>(Map.of("wal_compression", number % 2 == 0 ? "on" : "off"));
                for (int setting = 0; setting < 30; setting++) {
                    settings.put("setting_" + setting, String.valueOf((number - 1) / 10));
                }
                add(run.store(), number, Configs.of("label=" + "x".repeat(100)).masked(), settings);
            }
        }
        open();
        browser.photograph("runs");
        assertThat(browser.text(ROW.formatted(3) + " td:nth-child(6)").lines())
                .hasSize(4)
                .startsWith("wal_compression = on")
                .endsWith("28 more");
        assertThat(
                        browser.script(
                                "return document.querySelector('#runs td:nth-child(6)').getBoundingClientRect().right < innerWidth"))
                .isEqualTo(true);
    }
}
