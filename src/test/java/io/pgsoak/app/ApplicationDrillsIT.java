package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.report.Json;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Pgsoak;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The drills that bring an application of their own, each with its healthy twin. */
class ApplicationDrillsIT {
    @TempDir
    Path directory;

    /** Those whose signs are counts, which a busy machine does not blur. */
    @Test
    @LongInCi
    void thoseOfPlansCountersAndIndexesAreNamedWhenPgsoakOnlyWatches() throws Exception {
        assertNamed("pgbench", 10, "plan-change", "retention-stops", "integer-overflow", "hot-updates-lost");
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(
            strings = {
                "queue-head planner-dead-ends bloated-scan gin-pending-list",
                "unsummarized-brin multixact-members toast-ids decoding-spills",
                "subtransactions multixact-cache lock-manager notify-lock",
                "hot-row freeze-blocks-ddl vacuum-truncate stuck-listener",
                "catalog-bloat backend-memory paused-replay connection-storm",
                "slow-flush slow-reads cache-outgrown"
            })
    void theOthersAreNamed(String drills) throws Exception {
        assertNamed("tpcc", 20, drills.split(" "));
    }

    private void assertNamed(String load, int window, String... drills) throws Exception {
        List<String> arguments = new ArrayList<>(List.of(
                "drill",
                "--json",
                "--jobs=8",
                "--load=" + load,
                "--set=alerts.window=" + window + "s",
                "--set=sampling.interval=2s"));
        Stream.of(drills).forEach(drill -> arguments.addAll(List.of(drill, drill + "-twin")));
        Pgsoak run = Pgsoak.run(directory, arguments.toArray(String[]::new));
        Map<String, JsonNode> scores = Json.read(run.out())
                .get("drills")
                .valueStream()
                .collect(Collectors.toMap(drill -> drill.get("drill").asText(), drill -> drill));
        for (String drill : drills) {
            JsonNode fault = scores.get(drill);
            assertThat(fault.at("/score/namedAfterSeconds").isNumber())
                    .as(fault.toString())
                    .isTrue();
            JsonNode twin = scores.get(drill + "-twin").at("/score/alerts");
            assertThat(twin.isArray()).as(run.out()).isTrue();
            assertThat(twin)
                    .noneMatch(alert -> alert.get("cause").equals(fault.at("/expected/cause"))
                            && fault.at("/expected/alerts").valueStream().anyMatch(alert.get("name")::equals));
        }
    }
}
