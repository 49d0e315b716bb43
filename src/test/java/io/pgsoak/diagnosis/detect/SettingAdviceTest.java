package io.pgsoak.diagnosis.detect;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.SettingAccess;
import io.pgsoak.model.SettingChange;
import io.pgsoak.sample.server.TargetSettings;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Shell;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The advice for real roles on a real server, whose statements are run as they are printed. */
class SettingAdviceTest {
    private static final String LIMIT = "autovacuum_vacuum_cost_limit";
    private static final Pattern STATEMENT = Pattern.compile("(ALTER|SELECT) [^;]*;( (ALTER|SELECT) [^;]*;)*");

    @Test
    void itFitsTheRoleAndTheServer() throws Exception {
        try (TestServer server = new TestServer(null, Map.of())) {
            TestDatabase superuser = server.emptyDatabase();
            TestDatabase plain = superuser.asNewRole("");

            String advice = SettingAdvice.of(settings(superuser), Map.of(LIMIT, "900", "max_wal_size", "7GB"));
            runAsPrinted(advice, superuser);
            Await.until(
                    "the server has reloaded",
                    () -> superuser.text("SHOW max_wal_size").equals("7GB"));
            assertThat(superuser.text("SHOW " + LIMIT)).isEqualTo("900");
            assertThat(SettingChange.ofServer(settings(superuser), LIMIT, "1000", "")
                            .undoSql())
                    .isEqualTo("ALTER SYSTEM SET " + LIMIT + " = 900;");
            assertThat(SettingChange.ofServer(settings(superuser), "maintenance_work_mem", "1GB", "")
                            .undoSql())
                    .as("one that is set in a file")
                    .isEqualTo("ALTER SYSTEM RESET maintenance_work_mem;");

            assertThat(SettingAdvice.of(settings(plain), LIMIT, "800")).startsWith("As a superuser");
            if (settings(plain).major() >= 15) {
                String role = plain.text("SELECT current_user");
                superuser.execute(
                        "GRANT ALTER SYSTEM ON PARAMETER " + LIMIT + " TO " + role,
                        "GRANT EXECUTE ON FUNCTION pg_reload_conf TO " + role);
                assertThat(SettingAdvice.of(settings(plain), LIMIT, "800")).startsWith("Run");
                runAsPrinted(SettingAdvice.of(settings(plain), LIMIT, "800"), plain);
            }

            superuser.execute(
                    "ALTER DATABASE " + superuser.text("SELECT current_database()") + " SET track_counts = off");
            assertThat(SettingAdvice.of(settings(superuser), "track_counts", "on"))
                    .contains("is set for the database")
                    .doesNotContain("ALTER SYSTEM");

            superuser.execute("CREATE ROLE rds_superuser");
            assertThat(SettingAdvice.of(settings(plain), "max_wal_size", "8GB"))
                    .isEqualTo("In the managed server's parameters, set max_wal_size to 8192 (MB).");
        }
    }

    @Test
    void theCommandLineIsNamedAsWinning() {
        ServerSettings settings = new ServerSettings(
                Map.of(LIMIT, "10"),
                new SettingAccess(true, false, Set.of(), Map.of(LIMIT, SettingAccess.Source.COMMAND_LINE)));

        assertThat(SettingAdvice.of(settings, LIMIT, "900"))
                .contains("command line", "900", "restart")
                .doesNotContain("ALTER SYSTEM");
        assertThat(settings.now(LIMIT)).isEqualTo(LIMIT + " (now 10, set on the server's command line)");
    }

    @Test
    void moreWorkersTakeARestartUnlessTheyHaveSlots() {
        ServerSettings withSlots = new ServerSettings(Map.of("autovacuum_worker_slots", "16"));

        assertThat(SettingAdvice.of(ServerSettings.UNKNOWN, "autovacuum_max_workers", "6"))
                .endsWith("then restart the server.");
        assertThat(SettingAdvice.of(withSlots, "autovacuum_max_workers", "6"))
                .endsWith("then SELECT pg_reload_conf();");
        assertThat(SettingAdvice.of(withSlots, "autovacuum_max_workers", "20")).endsWith("then restart the server.");
    }

    private static ServerSettings settings(TestDatabase database) {
        return TargetSettings.read(database.database(), "pgsoak").settings();
    }

    /** Statements with no word between them go in one query, as they would from {@code psql -c}. */
    private static void runAsPrinted(String advice, TestDatabase database) throws Exception {
        List<String> statements =
                STATEMENT.matcher(advice).results().map(MatchResult::group).toList();
        assertThat(statements).hasSizeGreaterThan(1);
        for (String sql : statements) {
            Shell.run(
                            Path.of("/"),
                            database.database().clientEnvironment(),
                            TestServer.shared().program("psql").toString(),
                            "-Xc",
                            sql)
                    .succeeded();
        }
    }
}
