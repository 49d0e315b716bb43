package io.pgsoak.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.Event;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.PasswordFiles;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A role's password is changed under a real run, and later in the password file too. */
@Execution(ExecutionMode.CONCURRENT)
class ChangedPasswordTest {
    private static final String NEW_PASSWORD = "a-new-secret";

    @ParameterizedTest
    @CsvSource({"pgbench, pgsoak%", "pgbench, pgsoak load", "none, pgsoak%"})
    void isNamedAndTheRunGoesOnOnceTheFileIsMended(String workload, String cut, @TempDir Path directory)
            throws Throwable {
        TestDatabase admin = TestServer.shared().emptyDatabase();
        ConnectionString role = admin.asNewRole("SUPERUSER").address();
        Path file = PasswordFiles.write(directory.resolve("pgpass"), "*:*:*:*:" + role.password() + "\n");
        Path script = Files.writeString(directory.resolve("one.sql"), "SELECT 1;");
        Path data = Files.createDirectory(directory.resolve("data"));
        try (LiveSoak soak = new LiveSoak(
                data,
                "target.url=postgres://" + role.user() + "@" + role.place() + "?passfile=" + file,
                "workload.type=" + workload,
                workload.equals("none") ? "sampling.interval=5s" : "workload.script=" + script)) {
            soak.awaitSeconds(2);
            admin.execute(
                    "ALTER ROLE " + role.user() + " PASSWORD '" + NEW_PASSWORD + "'",
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '" + role.user()
                            + "' AND application_name LIKE '" + cut + "'");

            Diagnosis down = soak.awaitFiring(AlertName.TARGET_DOWN).diagnosis();
            assertThat(down.cause()).isEqualTo(Cause.AUTHENTICATION_FAILED);
            assertThat(down.evidence()).contains("The server answers", "password authentication failed", "28P01");
            assertThat(down.advice()).contains("PGPASSFILE");

            Event outage =
                    soak.after(() -> Files.writeString(file, "*:*:*:*:" + NEW_PASSWORD + "\n"), Event.Kind.OUTAGE);
            assertThat(outage.subject()).isEqualTo("authentication_failed");
            assertThat(outage.text()).contains("refused pgsoak's login", "28P01");
            Await.until("it is up", () -> soak.firing(AlertName.TARGET_DOWN).isEmpty());
            soak.end();
        }
        try (Stream<Path> stored = Files.walk(data)) {
            for (Path path : stored.filter(Files::isRegularFile).toList()) {
                String content = Files.readString(path, ISO_8859_1);
                assertThat(content.contains(NEW_PASSWORD) || content.contains(role.password()))
                        .as("a password in %s", path)
                        .isFalse();
            }
        }
    }
}
