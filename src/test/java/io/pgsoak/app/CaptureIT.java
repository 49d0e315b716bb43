package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CaptureIT {
    @TempDir
    Path directory;

    @Test
    void aFolderRunsFromAnyDirectoryAtAMultipleOfItsRateAndIsAnonymized() throws Exception {
        TestDatabase source = TestServer.shared().emptyDatabase();
        source.execute("CREATE TABLE invoices (id serial PRIMARY KEY, note text)");
        JsonNode captured;
        try (Pgsoak capture =
                Pgsoak.start(directory, "capture", "--url", source.url(), "--duration=3s", "--out=my shop", "--json")) {
            Await.until("the capture ends", () -> {
                source.execute("INSERT INTO invoices (note) VALUES ('paid')");
                return !capture.out().isEmpty();
            });
            captured = capture.json(0);
        }
        assertThat(captured.get("noStatements").asText()).contains("pg_stat_statements");
        Path elsewhere = Files.createDirectory(directory.resolve("elsewhere"));
        JsonNode run = Pgsoak.run(
                        elsewhere,
                        "run",
                        "../my shop/config.yml",
                        "--url",
                        TestServer.shared().emptyDatabase().url(),
                        "--rate=3x",
                        "--duration=3s",
                        "--port=0",
                        "--json")
                .json(0);
        assertThat(run.get("workload").asText()).contains("3 times the captured load");
        assertThat(run.at("/fidelity/multiple").asDouble()).isBetween(2.5, 3.5);
        assertThat(run.at("/fidelity/tables/0/table").asText()).isEqualTo("public.invoices");
        assertThat(Pgsoak.run(elsewhere, "report", "--anonymize", "--html=report.html")
                        .exitStatus())
                .isZero();
        assertThat(Pgsoak.run(elsewhere, "report", "--anonymize", "--markdown").out())
                .contains("Twin / source")
                .doesNotContain("invoices", "my shop");
    }
}
