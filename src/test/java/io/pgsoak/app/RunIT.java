package io.pgsoak.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A healthy run, seen from outside in every way that a user can. */
class RunIT {
    private static final String NEXT_ORDERS = "SELECT sum(d_next_o_id) FROM pgsoak.district";
    private static final String WAL_POSITION = "SELECT pg_current_wal_lsn() - '0/0'";

    @TempDir
    Path directory;

    @AfterEach
    void deleteServer() throws IOException {
        TestServer.deleteServerIn(directory.resolve("var"));
    }

    @Test
    void aNewcomersRunNeedsNothingAndLeavesNothingRunning() throws Exception {
        try (Pgsoak run = new Pgsoak(
                directory,
                Map.of("JAVA_OPTS", "-Xmx256m -Duser.language=de -Duser.country=DE", "PGHOST", "/nonexistent"),
                "run",
                "--duration",
                "5s",
                "--port",
                "0")) {
            assertThat(run.exitStatus()).as(run.err()).isZero();
            assertThat(run.out())
                    .contains("INCONCLUSIVE", "should settle it", "consistent: all", "Checkpoints", "Autovacuums")
                    .containsPattern("Latency +p50 [0-9]+(\\.[0-9]+)? ms");
            assertThat(run.err())
                    .contains("psql -h 127.0.0.1", "autovacuum_naptime = 5s", "s elapsed")
                    .doesNotContain("\033", "jetty", "Flyway");
            // Only the doctor may warn, of what it finds on this host.
            assertThat(run.err().lines().filter(line -> line.contains("WARN")))
                    .anyMatch(line -> line.contains("fits in"))
                    .allMatch(line -> line.matches(".*(fits in| cores?\\b|governor|logind|A sync of| free).*"));
            assertThat(directory.resolve("var/postgres/data/postmaster.pid")).doesNotExist();
            assertThat(Pgsoak.run(directory, "report").out())
                    .isEqualTo(run.out().stripLeading());
        }
        assertThat(Pgsoak.run(directory, "runs", "--json").json(0))
                .singleElement()
                .satisfies(run -> assertThat(run.get("state").asText()).isEqualTo("finished"));
        assertThat(Pgsoak.run(directory, "drop", "--json").json(0).get("tables"))
                .hasSize(10);
    }

    @Test
    @LongInCi
    void theFiguresAreTheServersOwnAndCanBeReadDuringTheRun() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        long ordersBefore = database.number(NEXT_ORDERS);
        long walBefore = database.number(WAL_POSITION);
        try (Pgsoak run = Pgsoak.soak(directory, database, "--duration=forever", "--rate=200")) {
            run.awaitSeconds(3);
            database.execute("CHECKPOINT");
            assertThat(database.cut("sampler")).isPositive();
            run.awaitSeconds(3);

            assertThat(Pgsoak.run(directory, "report", "--json")
                            .json(0)
                            .get("state")
                            .asText())
                    .isEqualTo("running");
            assertRoutes(run);
            assertMetrics(run.get("/metrics").body());

            JsonNode summary = run.signal("TERM").json(0);
            assertThat(summary.get("state").asText()).isEqualTo("stopped");
            assertThat(summary.get("committedNewOrders").asLong())
                    .isEqualTo(database.number(NEXT_ORDERS) - ordersBefore)
                    .isLessThan(summary.get("newOrders").asLong());
            assertThat(summary.at("/wal/bytes").asLong())
                    .isEqualTo(database.number("SELECT pg_wal_lsn_diff('"
                            + summary.at("/wal/endLsn").asText() + "', '"
                            + summary.at("/wal/startLsn").asText() + "')"))
                    .isCloseTo(database.number(WAL_POSITION) - walBefore, withinPercentage(20));
            assertThat(summary.at("/checkpoints/requested").asInt()).isEqualTo(1);
            assertThat(summary.at("/consistency/consistent").asBoolean()).isTrue();
            assertThat(summary.get("errors").asInt()).isZero();
            assertThat(summary.at("/upkeep/rowsDeleted/orders").asLong()).isPositive();
            assertThat(summary.at("/space/bloatGrowthBytes").asLong()).isPositive();
            assertThat(summary.get("relations"))
                    .hasSize(20)
                    .allMatch(relation -> relation.get("bloatBytes").isNumber()
                            && relation.get("bloatMethod").asText().endsWith("_pages"));
            assertThat(summary.get("alerts"))
                    .noneMatch(alert -> alert.get("severity").asText().equals("problem"));
        }
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(new String(Files.readAllBytes(file), UTF_8)
                                .contains(database.address().password()))
                        .as("the password is in " + file)
                        .isFalse();
            }
        }
    }

    private static void assertRoutes(Pgsoak run) throws Exception {
        String id = run.api("/runs").get(0).get("id").asText();
        JsonNode series = run.api(
                        "/runs/" + id + "/series?name=throughput_tps,dead_rows&step=1s&from=2020-01-01T00:00:00Z")
                .get("series");
        assertThat(series.get(0).get("points").size()).isGreaterThanOrEqualTo(6);
        assertThat(series).anyMatch(line -> line.at("/labels/relation").asText().equals("pgsoak.stock"));
        assertThat(run.api("/runs/latest/series").findValuesAsText("name"))
                .contains("transaction_latency_seconds", "wal_bytes");
        assertThat(run.api("/runs/latest/events").findValuesAsText("kind")).contains("run_started", "checkpoint");
        assertThat(run.api("/runs/latest/manifest").at("/pgsoak/seed").isNumber())
                .isTrue();
        assertThat(run.api("/runs/latest/events?to=1")).isEmpty();

        Map<String, Integer> statuses = Map.of(
                "/",
                200,
                "/health",
                200,
                "/nothing",
                404,
                "/admin/threads",
                404,
                "/api/v1/runs/x'y",
                404,
                "/api/v1/runs/latest/series?step=0",
                400,
                "/api/v1/runs/latest/series?name=tps",
                400,
                "/api/v1/runs/latest/alerts?from=today",
                400);
        for (Map.Entry<String, Integer> route : statuses.entrySet()) {
            assertThat(run.get(route.getKey()).statusCode()).as(route.getKey()).isEqualTo(route.getValue());
        }
    }

    private void assertMetrics(String metrics) throws Exception {
        for (String name : List.of(
                "transactions_total",
                "transaction_latency_seconds_bucket",
                "throughput_variation_ratio",
                "database_size_bytes",
                "relation_size_bytes",
                "dead_rows",
                "autovacuums_total",
                "autovacuum_workers",
                "bgwriter_buffers_total",
                "wal_bytes_total",
                "checkpoints_total",
                "driver_threads",
                "driver_open_files",
                "alerts_firing")) {
            assertThat(metrics).containsPattern("(?m)^pgsoak_" + name + "[{ ]");
        }
        Path file = Files.writeString(directory.resolve("metrics"), metrics);
        Process promtool = new ProcessBuilder("sh", "-c", "promtool check metrics")
                .redirectInput(file.toFile())
                .redirectErrorStream(true)
                .start();
        String errorLog = new String(promtool.getInputStream().readAllBytes(), UTF_8);
        if (promtool.waitFor() == 127 && System.getenv("CI") == null) {
            System.err.println("promtool is not installed, so /metrics was not linted.");
        } else {
            assertThat(promtool.exitValue()).as(errorLog).isZero();
        }
    }
}
