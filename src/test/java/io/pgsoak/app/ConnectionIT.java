package io.pgsoak.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pgsoak.testing.Await;
import io.pgsoak.testing.PasswordFiles;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a user's environment says about the target is used, and its secrets stay there. */
class ConnectionIT {
    private static final String CANARY = "canary7q";

    @TempDir
    Path home;

    @TempDir
    Path work;

    private final TestDatabase database = TestServer.shared().emptyDatabase();

    @Test
    void aRunGoesWhereTheServiceSaysAndKeepsItsOptionsSecret() throws Exception {
        database.execute("CREATE TABLE public.seen (who text, key text)");
        // The samplers set search_path again, and the server then shows the first value as the one to go back to.
        Files.writeString(home.resolve(".pg_service.conf"), """
                [soak]
                host=127.0.0.1
                port=%d
                dbname=%s
                user=pgsoak
                sslpassword=%3$s
                options=-c app.key=%3$s -c search_path=%3$s --application-name=%3$s
                """.formatted(
                        database.port(), database.address().database(), CANARY));
        PasswordFiles.write(
                home.resolve(".pgpass"), "127.0.0.1:*:*:*:" + database.address().password());
        String insert = "INSERT INTO public.seen VALUES ('%s', current_setting('app.key'))";
        Path script = Files.writeString(home.resolve("put.sql"), insert.formatted("script"));
        Path tool = Files.writeString(home.resolve("tool.sql"), insert.formatted("tool"));
        StringBuilder served = new StringBuilder();

        try (Pgsoak run = start(
                "run",
                "--url=postgresql://",
                "--port=0",
                "--workload=pgbench",
                "--clients=1",
                "--rate=20",
                "--duration=10m",
                "--set=workload.script=" + script,
                "--set=sampling.interval=1s",
                "--set=logging.level=DEBUG",
                "--set=schedule=[{command: " + TestServer.shared().program("psql") + " -Xwf " + tool + "}]")) {
            run.awaitLog(" begins: ").awaitSeconds(2);
            Await.until(
                    "the load and the scheduled psql have both come with the options",
                    () -> database.number("SELECT count(DISTINCT who) FROM seen WHERE key = '" + CANARY + "'") == 2);
            for (String route : List.of("/runs", "/runs/latest", "/runs/latest/events", "/runs/latest/alerts")) {
                served.append(run.api(route));
            }
            served.append(run.get("/metrics").body());
            run.signal("TERM").exitStatus();
        }
        assertThat(succeeded("check", "--url=postgresql://")).contains("options=****");
        succeeded("doctor", "--url=postgresql://", "--workload=none");
        succeeded("export", "--out=exported");

        assertThat(served).doesNotContain(CANARY);
        assertThat(work.resolve("var/reports")).isNotEmptyDirectory();
        assertNoFileHasTheCanary();
    }

    @Test
    void anErrorDoesNotRepeatTheOptions() throws Exception {
        String url = database.url() + "?options=-c work_mem=" + CANARY;
        Map<List<String>, String> errors = Map.of(
                List.of("verify", "--url=" + url), "work_mem",
                List.of("verify", "--url=" + database.url() + "?options=" + CANARY), "command-line argument",
                List.of("check", url), "Cannot read the configuration",
                List.of("check", "--ur1=host=db1 options='-c app.key=" + CANARY + "'"), "--ur1");
        for (Map.Entry<List<String>, String> error : errors.entrySet()) {
            assertThat(Pgsoak.run(work, error.getKey().toArray(String[]::new)).err())
                    .contains(error.getValue());
        }
        assertNoFileHasTheCanary();
    }

    /** systemd and Kubernetes hand it over like this. */
    @Test
    void aServiceReadsAPasswordFileOfRootsThroughItsGroup() throws Exception {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can make a file of root's");
        Path file = Files.writeString(
                home.resolve("pgpass"), "*:*:*:*:" + database.address().password());
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r-----"));
        String url = database.url().replace(":" + database.address().password(), "") + "?passfile=" + file;

        // The question mark is what Java calls a user who has no name.
        for (String user : List.of("?", "root")) {
            try (Pgsoak drop = new Pgsoak(work, Map.of("JAVA_OPTS", "-Duser.name=" + user), "drop", "--url=" + url)) {
                assertThat(drop.exitStatus()).as(drop.err()).isEqualTo(user.equals("root") ? 3 : 0);
            }
        }
    }

    /** Java knows this time zone, and no server does. */
    private Pgsoak start(String... arguments) throws IOException {
        return new Pgsoak(work, Map.of("HOME", home.toString(), "PGSERVICE", "soak", "TZ", "ACT"), arguments);
    }

    private String succeeded(String... arguments) throws Exception {
        try (Pgsoak command = start(arguments)) {
            assertThat(command.exitStatus()).as(command.err() + command.out()).isZero();
            return command.out();
        }
    }

    /** Those are the history, the reports, the export, and all that was printed. */
    private void assertNoFileHasTheCanary() throws IOException {
        try (Stream<Path> files = Files.walk(work)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file, ISO_8859_1).contains(CANARY))
                        .as("%s has the canary", file)
                        .isFalse();
            }
        }
    }
}
