package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Cases;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A log, a queue that is vacuumed and a TOAST table that is not, on a real server. */
class ProjectIT {
    private static final int RATE = 40;

    @TempDir
    Path directory;

    private JsonNode project(int status, String... more) throws Exception {
        String[] arguments = Stream.concat(Stream.of("project", "--json", "--data-dir=" + directory), Stream.of(more))
                .toArray(String[]::new);
        return Pgsoak.run(directory, arguments).json(status);
    }

    private static JsonNode relation(JsonNode projection, String name) {
        return projection.findParents("kind").stream()
                .filter(relation -> relation.path("name").asText().equals("pgsoak." + name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void theFirstPartOfARunForetellsTheRestAndAChangeIsJudged() throws Exception {
        Summary summary;
        try (TestServer server = new TestServer(null, Map.of("autovacuum_naptime", "1s"))) {
            TestDatabase database = server.emptyDatabase();
            try (LiveSoak soak = Cases.soak(directory, database, "projection", "write.sql", "workload.rate=" + RATE)) {
                summary = soak.awaitSeconds(60).end();
            }
        }

        JsonNode early = project(
                1, "--first=30s", "--at=" + Math.round(summary.seconds()) + "s", "--set=target.diskCapacity=1MB");
        assertThat(early.path("bytes").asLong()).isCloseTo(summary.space().endBytes(), withinPercentage(10));

        // Later, a vacuum to prevent wraparound would clean the TOAST table.
        JsonNode week = project(1, "--at=7d", "--set=target.diskCapacity=unlimited");
        assertThat(week.path("seconds").asLong()).isEqualTo(7 * 86_400);
        assertThat(week.at("/firstFailure/what").asText()).isEqualTo("vacuum_behind");
        assertThat(week.at("/firstFailure/subject").asText()).isEqualTo("pgsoak.uploads (TOAST)");
        assertThat(relation(week, "jobs").path("levelsOff").asBoolean()).isTrue();
        assertThat(relation(week, "uploads").path("levelsOff").asBoolean()).isFalse();
        // Fifteen of its rows fill a page.
        assertThat(relation(week, "events").path("bytes").asDouble())
                .isCloseTo(7 * 86_400.0 * RATE * 10 * 8192 / 15, withinPercentage(20));

        JsonNode cured = project(
                0,
                "--set=uploads:toast.autovacuum_enabled=on",
                "--set=target.diskCapacity=unlimited",
                "--set=target.managed.memory=1TB");
        assertThat(relation(cured, "uploads").path("levelsOff").asBoolean()).isTrue();
        assertThat(cured.at("/vacuumLoad/now").asDouble()).isStrictlyBetween(0.0, 1.0);

        Pgsoak wrong = Pgsoak.run(directory, "project", "--data-dir=" + directory, "--at=30");
        assertThat(wrong.exitStatus()).isEqualTo(2);
        assertThat(wrong.err()).contains("--at cannot be '30'", "such as 12h or 30d");
    }
}
