package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pgsoak.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files in {@code systemd}, as systemd's own tools judge them. */
class UnitsTest {
    @TempDir
    Path directory;

    private static String read(String name) throws IOException {
        return Files.readString(Path.of("systemd", name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"pgsoak.service", "pgsoak@.service", "pgsoak-driver.service"})
    void aUnitIsCleanAndConfined(String name) throws Exception {
        assumeTrue(Shell.has("systemd-analyze"), "systemd-analyze is not installed");
        // verify wants the program to exist, and pgsoak need not be installed here.
        String unit = Files.writeString(
                        directory.resolve(name.replace("@", "@one")),
                        read(name).replace("ExecStart=pgsoak ", "ExecStart=true "))
                .toString();
        assertThat(Shell.run(directory, "systemd-analyze", "verify", "--recursive-errors=no", unit)
                        .succeeded())
                .isEmpty();
        assertThat(Shell.run(directory, "systemd-analyze", "security", "--offline=true", "--threshold=25", unit)
                        .succeeded())
                .contains("Overall exposure level");
    }

    @Test
    void theTemplateDiffersOnlyInItsFiles() throws IOException {
        assertThat(read("pgsoak@.service")
                        .replace(" (%i)", "")
                        .replace("@%i", "")
                        .replace("%i.yml", "config.yml")
                        .replace("%i.pgpass", "pgpass"))
                .isEqualTo(read("pgsoak.service"));
    }
}
