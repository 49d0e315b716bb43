package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code pgsoak drill} as a user runs it, with short windows. */
@LongInCi
class DrillIT {
    @TempDir
    Path directory;

    private Path servers() {
        return directory.resolve("var/drills/servers");
    }

    private void assertRefused(String message, String... arguments) throws Exception {
        Pgsoak refused = Pgsoak.run(
                directory,
                Stream.concat(Stream.of("drill"), Stream.of(arguments)).toArray(String[]::new));
        assertThat(refused.exitStatus()).as(refused.err()).isEqualTo(2);
        assertThat(refused.err()).contains(message);
        assertThat(directory.resolve("var")).doesNotExist();
    }

    private static boolean isRunning(ProcessHandle process) {
        // One that has ended but that nobody has waited for has no command.
        return process.isAlive() && process.info().command().isPresent();
    }

    @Test
    void drillsRunSideBySideAfterUndoingWhatAKilledOneLeft() throws Exception {
        List<ProcessHandle> children;
        try (Pgsoak killed = Pgsoak.start(
                directory, "drill", "frozen-server", "--load=pgbench", "--json", "--set=alerts.window=5s")) {
            killed.awaitLog("Fault injected");
            children = ProcessHandle.current()
                    .descendants()
                    .filter(child -> child.info().command().orElse("").endsWith("pgbench"))
                    .toList();
            killed.signal("KILL").exitStatus();
        }
        ProcessHandle frozen = TestServer.postmasterOf(servers().resolve("1/data"));
        assertThat(children).as("pgbench").isNotEmpty();
        Await.until("pgbench has ended with pgsoak", () -> children.stream().noneMatch(DrillIT::isRunning));

        JsonNode card;
        try (Pgsoak drills = Pgsoak.start(
                directory,
                "drill",
                "blocking-lock",
                "frozen-server",
                "idle-transaction",
                "--jobs=3",
                "--json",
                "--markdown=card.md",
                "--set=alerts.window=7s")) {
            card = drills.json(0);
            assertThat(drills.err()).contains("that an interrupted drill left behind");
        }

        assertThat(isRunning(frozen)).isFalse();
        assertThat(servers()).isEmptyDirectory();
        assertThat(card.at("/totals/named").asInt()).isEqualTo(2);
        assertThat(card.at("/totals/quietControls").asInt()).isEqualTo(1);
        assertThat(directory.resolve("card.md"))
                .content()
                .contains("| `blocking-lock` | tpcc | `lock_wait` | 1 of 1 |");
        String history = card.at("/drills/0/dataDir").asText();
        JsonNode summary =
                Pgsoak.run(directory, "report", "--json", "--data-dir", history).json(0);
        assertThat(summary.at("/throughput/zeroSeconds").asInt()).isGreaterThanOrEqualTo(3);
        assertThat(Path.of(history, "reports", summary.get("id").asText() + ".manifest.json"))
                .content()
                .as("no hint")
                .doesNotContain("blocking-lock");
    }

    @Test
    void aUsersServerNeedsTheFlagAndIsLeftAsItWas() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        String url = "--url=" + database.url();
        String schemas = "SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'pgsoak%'";
        assertRefused("add --disturb-my-server", "held-snapshot", url);

        String[] drill = {
            "drill", "table-autovacuum-off", url, "--disturb-my-server", "--json", "--set=alerts.window=5s"
        };

        try (Pgsoak killed = Pgsoak.start(directory, drill)) {
            Await.until("the schema is there", () -> database.number(schemas) == 1);
            killed.signal("KILL").exitStatus();
        }
        try (Pgsoak stopped = Pgsoak.start(directory, drill)) {
            stopped.awaitLog("Dropped the schema pgsoak_");
            Await.until("its own schema is there", () -> database.number(schemas) == 1);
            assertThat(stopped.signal("TERM").exitStatus()).isEqualTo(3);
            assertThat(stopped.err())
                    .contains("Stopped before the drills were done")
                    .doesNotContain(database.address().password());
        }

        assertThat(database.number(schemas)).isZero();
        assertThat(directory.resolve("var/drills/schemas")).isEmptyDirectory();
    }
}
